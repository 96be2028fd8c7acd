"""The tool that turns the benchmark's JSON into tables and charts."""

import contextlib
import io
import json
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

try:
    from report import charts, figures, jobs, tables
    from report.__main__ import ROOT, main, make_files
    from report.counters import read_counters
    from report.jobs import Job, Loss
    from report.runs import Case, Run, merged
except ModuleNotFoundError as error:
    if error.name != "matplotlib":
        raise
    print("skipped: no matplotlib")
    sys.exit(77)


def case(name: str, thrust: float, cub: float = 9, copy: float = 1) -> Case:
    """The others' times, where ours is 1."""
    return Case(name, 1e9, 1, {"thrust": thrust, "cub": cub}, {"copy": copy})


CARD = "NVIDIA H100 80GB HBM3, CUDA 13.0, Thrust 3.0.1"
RUN = Run(
    CARD,
    [
        case("copy_from/4B/aligned/1MiB", 0.9899),
        case("copy_from/4B/aligned/1GiB", 3, cub=1.005),
        case("copy_from/1B/+1/1GiB", 2, copy=0.5),
    ],
)
PAGE = (
    "Before\n<!-- report: host -->\nold\n<!-- end -->\n<!-- report: cards -->\nkept\n<!-- end -->\n"
)


class Tables(unittest.TestCase):
    def test_the_usual_and_the_worst_are_over_the_fastest_peer_and_mark_a_loss(self) -> None:
        self.assertEqual(tables.usual_and_worst(RUN, ".*"), ["1.00", "**0.98**"])
        self.assertEqual(tables.usual_and_worst(RUN, ".*1GiB", "thrust"), ["2.00", "2.00"])

    def test_each_loss_is_counted_once_under_the_first_cause_that_fits(self) -> None:
        short = Case("fill/short", 1, 1e-6, {"thrust": 0.7e-6}, {})
        run = Run(CARD, [*RUN.cases, case("fill/4B/1GiB", 0.5), short, case("sum/a", 2)])
        kinds = [
            Loss(Job("Copies", "copy_from/.*"), "A."),
            Loss(Job("Sums", "sum/.*"), "B."),
            Loss(Job("Short", ".*"), "C.", 1e-5),
            Loss(Job("Others", ".*"), "D."),
        ]
        self.assertEqual(
            tables.losses(kinds, run).splitlines()[2:],
            [
                "| Copies | 1 of 3 | 0.98 | A. |",
                "| Short | 1 of 1 | 0.70 | C. |",
                "| Others | 1 of 1 | 0.50 | D. |",
            ],
        )

    def test_the_manual_leaves_out_no_loss(self) -> None:
        run = Run(CARD, [case("a_new_job/1GiB", 0.5)])
        self.assertIn("| 1 of 1 | 0.50 |", tables.losses(jobs.LOSSES, run))

    def test_a_tie_is_as_wide_as_the_noise_of_calls_as_long(self) -> None:
        short = [Case("a", 1, 1e-6, {"thrust": 0.95e-6}, {}, twin) for twin in (0.94, 1.06)]
        run = Run(CARD, [*short, case("b", 0.95)])
        self.assertEqual([run.verdict(each) for each in run.cases], ["tie", "tie", "loss"])

    def test_the_noise_of_single_calls_hides_no_other_loss(self) -> None:
        name = "drop_in/fill/struct/plain/1000"
        single = [Case(name, 1, 1, {"thrust": 0.95}, {}, twin) for twin in (0.94, 1.06)]
        run = Run(CARD, [*single, case("b", 0.95)])
        self.assertEqual([run.verdict(each) for each in run.cases], ["tie", "tie", "loss"])

    def test_the_noise_of_all_cores_hides_no_loss_on_one(self) -> None:
        cases = [
            Case(f"host/{team}{size}/{name}", 1, 1, {"std": 0.8}, {}, twin)
            for team, twin in (("one_core", 1.02), ("all_cores", 1.3))
            for size in ("", "_cached")
            for name in "ab"
        ]
        self.assertEqual(
            tables.host([Job("A", "a")], Run("A CPU", cases)).splitlines()[-1],
            "| A | **0.80** | 0.80 | **0.80** | 0.80 |",
        )

    def test_a_later_run_replaces_its_cases_or_all_of_other_versions(self) -> None:
        again = case(RUN.cases[0].name, 5)
        other = Run("NVIDIA H200", [again])
        both = merged([RUN, other, Run(CARD, [again])])
        self.assertEqual(both, [Run(CARD, [again, *RUN.cases[1:]]), other])
        newer = Run(CARD.replace("3.0.1", "3.5.0"), [again])
        self.assertEqual(merged([RUN, newer]), [newer])

    def test_the_melt_is_in_millions_of_atom_steps_a_second(self) -> None:
        cases = [Case(f"melt/{atoms}", 1, 1e-3, {}, {}) for atoms in (32000, 256000, 2048000)]
        self.assertEqual(
            tables.melt(Run(CARD, cases)).splitlines()[-1], "| 2,048,000 | 2,048 | 1,250 | 1.63 |"
        )

    def test_figures_come_back_from_their_text(self) -> None:
        self.assertEqual(figures.from_text(figures.as_text(RUN), Path()), RUN)

    def test_the_manual_has_the_figures_that_are_kept(self) -> None:
        files = make_files(ROOT / "docs", ROOT / "bench/figures", [], None)
        self.assertIn("h100.csv", [path.name for path in files])
        texts = {path: text for path, text in files.items() if path.suffix != ".svg"}
        self.assertEqual([path for path, text in texts.items() if path.read_text() != text], [])


class Charts(unittest.TestCase):
    def test_headlines_name_the_card_the_programs_and_each_tie_and_loss(self) -> None:
        calls = [Job(each.name, each.name.replace("+", r"\+")) for each in RUN.cases]
        run = Run(CARD, [*RUN.cases, Case("melt/1000", 1, 1, {}, {})])
        with mock.patch.multiple(
            charts, CALL_HEADLINES=calls, PROGRAM_HEADLINES=[], LAMMPS_ATOM_STEPS={1000: 250}
        ):
            chart = charts.headlines(run)
        for words in (CARD, "1,000 atoms", ">4.00×<", ">0.98× loss<", ">1.00× tie<", ">2.00×<"):
            self.assertIn(words, chart)

    def test_the_sweep_shows_the_worst_case_of_each_size(self) -> None:
        with mock.patch.object(charts, "OPERATIONS", [Job("Copy", "copy_from/.*")]):
            chart = charts.sweep(RUN)
        self.assertEqual(
            [f">{ratio}<" in chart for ratio in ("0.98", "1.00", "2.00")], [True, True, False]
        )


class Files(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.docs = Path(folder.name)
        self.page = self.docs / "page.md"
        self.page.write_text(PAGE)
        self.kept = self.docs / "figures/cpu.csv"
        two_jobs = mock.patch.object(jobs, "HOST", [Job("A", "a"), Job("B", "b")])
        two_jobs.start()
        self.addCleanup(two_jobs.stop)

    def report(self, *runs: str) -> int:
        return main([*runs, "--docs", str(self.docs), "--figures", str(self.kept.parent)])

    def write_run(self, *names: str, peer: float = 3, is_wrong: bool = False) -> str:
        times: dict[str, object] = {"bytes": 8, "lanewise": 2.0, "std peer": peer}
        if is_wrong:
            times |= {"error_occurred": True, "error_message": "wrong result"}
        cases = [
            {"name": f"host/{team}{size}/{name}/iterations:1/manual_time", **times}
            for name in names
            for team in ("one_core", "all_cores")
            for size in ("", "_cached")
        ]
        path = self.docs / "run.json"
        path.write_text(json.dumps({"context": {"platform": "A CPU"}, "benchmarks": cases}))
        return str(path)

    def assert_refused(self, path: str, words: str) -> None:
        with contextlib.redirect_stderr(io.StringIO()) as complaint:
            self.assertEqual(self.report(path), 1)
        self.assertIn(words, complaint.getvalue())
        self.assertEqual((self.page.read_text(), self.kept.exists()), (PAGE, False))

    def test_a_run_rewrites_only_its_own_tables(self) -> None:
        self.assertEqual(self.report(self.write_run("a", "b")), 0)
        text = self.page.read_text()
        self.assertEqual(
            (text.count("| 1.50 " * 4), "\nold" in text, "\nkept" in text), (2, False, True)
        )

    def test_a_family_is_measured_alone_and_the_tables_need_no_run(self) -> None:
        self.assertEqual(self.report(self.write_run("a", "b")), 0)
        self.assertEqual(self.report(self.write_run("b", peer=4)), 0)
        self.page.write_text(PAGE)
        self.assertEqual(self.report(), 0)
        self.assertIn(f"| A {'| 1.50 ' * 4}|\n| B {'| 2.00 ' * 4}|", self.page.read_text())
        self.assertEqual(self.kept.read_text().count("/b,"), 4)

    def test_bad_input_changes_nothing(self) -> None:
        self.assert_refused(self.write_run("a"), r"no case that matches host/\w+/(b)")
        self.assert_refused(self.write_run("a", is_wrong=True), "wrong result")
        self.assert_refused(str(self.page), "not the JSON")
        self.assert_refused(str(self.docs / "missing.json"), "missing.json")

    def test_sectors_add_up_over_a_contenders_kernels(self) -> None:
        metric = "l1tex__t_{}_pipe_lsu_mem_global_op_ld.sum"
        ranges = (
            '7  ""<default domain>:profiled:none""  ""<default domain>:textbook/sum tree:none""'
        )
        path = self.docs / "counters.csv"
        titles = f'"Push/Pop_Range","{metric.format("requests")}","{metric.format("sectors")}"'
        kernels = [f'"{ranges}","1,000","{sectors}"' for sectors in ("4,000", "8,000")]
        path.write_text("\n".join([titles, '"","","sector"', *kernels]))
        self.assertEqual(read_counters(path), {("textbook/sum", "tree"): ["6.0", ""]})


if __name__ == "__main__":
    unittest.main()
