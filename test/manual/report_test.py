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
    from report import charts, tables
    from report.__main__ import main
    from report.counters import read_counters, sectors_per_request
    from report.jobs import Job
    from report.runs import Row, Run, merged, read_run
except ModuleNotFoundError as error:
    if error.name != "matplotlib":
        raise
    print("skipped: no matplotlib")
    sys.exit(77)


def row(name: str, thrust: float, cub: float = 9, copy: float = 1) -> Row:
    """The others' times, where ours is 1."""
    missed = {"thrust": 0.99} if thrust < 0.99 else {}
    missed |= {"copy": 0.95} if copy < 0.95 else {}
    return Row(name, 1e9, 1, {"thrust": thrust, "cub": cub}, {"copy": copy}, missed)


CARD = "NVIDIA H100 80GB HBM3, CUDA 13.0, Thrust 3.0.1"
RUN = Run(
    CARD,
    [
        row("copy_from/4B/aligned/1MiB", 0.9899),
        row("copy_from/4B/aligned/1GiB", 3, cub=1.005),
        row("copy_from/1B/+1/1GiB", 2, copy=0.5),
    ],
)
PAGE = (
    "Before\n<!-- report: host -->\nold\n<!-- end -->\n<!-- report: cards -->\nkept\n<!-- end -->\n"
)


class Tables(unittest.TestCase):
    def test_a_range_is_over_the_fastest_peer_and_marks_a_miss(self) -> None:
        self.assertEqual(tables.ratio_range(RUN.rows[1:], None), "1.005–2.00")
        self.assertEqual(tables.ratio_range(RUN.rows, None), "**0.989**–2.00")
        self.assertEqual(tables.ratio_range(RUN.rows, "copy"), "**0.500**–1.000")

    def test_every_miss_is_listed_once(self) -> None:
        losses = tables.shortfalls([RUN], of_peers=True).splitlines()
        self.assertEqual(
            losses[::2], ["| Rows | H100 |", "| `copy_from/4B/aligned` | 1MiB: 0.989 |"]
        )
        others = tables.shortfalls([RUN], of_peers=False).splitlines()
        self.assertEqual(others[2:], ["| `copy_from/1B/+1` | 0.95 of `copy` | 1GiB: 0.500 |"])

    def test_a_later_run_on_a_card_replaces_its_rows(self) -> None:
        again = row(RUN.rows[0].name, 5)
        other = Run("Another card", [again])
        both = merged([RUN, other, Run(CARD, [again])])
        self.assertEqual(both, [Run(CARD, [again, *RUN.rows[1:]]), other])


class Charts(unittest.TestCase):
    def test_headlines_name_the_card_and_each_tie_and_loss(self) -> None:
        jobs = [Job(each.name, each.name.replace("+", r"\+")) for each in RUN.rows]
        with mock.patch.object(charts, "HEADLINES", jobs):
            chart = charts.headlines(RUN)
        for words in (CARD, ">0.98× loss<", ">1.00× tie<", ">2.00×<"):
            self.assertIn(words, chart)

    def test_the_sweep_shows_the_worst_cell_of_each_size(self) -> None:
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

    def write_run(self, *names: str, is_wrong: bool = False) -> str:
        times: dict[str, object] = {"bytes": 8, "lanewise": 2.0, "std peer": 3.0}
        if is_wrong:
            times |= {"error_occurred": True, "error_message": "wrong result"}
        rows = [{"name": f"{name}/iterations:1/manual_time", **times} for name in names]
        path = self.docs / "run.json"
        path.write_text(json.dumps({"context": {"platform": "A CPU"}, "benchmarks": rows}))
        return str(path)

    def assert_refused(self, path: str, words: str) -> None:
        with contextlib.redirect_stderr(io.StringIO()) as complaint:
            self.assertEqual(main([path, "--docs", str(self.docs)]), 1)
        self.assertIn(words, complaint.getvalue())
        self.assertEqual(self.page.read_text(), PAGE)

    def test_a_run_rewrites_only_its_own_tables(self) -> None:
        path = self.write_run("host/reverse/1B", "host/sum/int8", "host/sum/float")
        self.assertEqual(read_run(Path(path)).rows[0].ratio(), 1.5)
        self.assertEqual(main([path, "--docs", str(self.docs)]), 0)
        text = self.page.read_text()
        self.assertEqual(
            (text.count("| 1.50 |"), "\nold" in text, "\nkept" in text), (3, False, True)
        )

    def test_the_rows_can_be_measured_alone(self) -> None:
        self.page.write_text(PAGE.replace("cards", "host-rows"))
        names = ["select/50%", "sort_by/random", "scatter/random", "rotate/far"]
        path = self.write_run(*(f"host/rows/{name}" for name in names))
        self.assertEqual(main([path, "--docs", str(self.docs)]), 0)
        text = self.page.read_text()
        self.assertEqual((text.count("| 1.50 |"), "\nold" in text), (4, True))

    def test_bad_input_changes_nothing(self) -> None:
        self.assert_refused(self.write_run("host/reverse/1B"), "no row that matches host/sum")
        self.assert_refused(self.write_run("host/reverse/1B", is_wrong=True), "wrong result")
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
        totals = read_counters(path)["textbook/sum", "tree"]
        self.assertEqual([sectors_per_request(totals, way) for way in ("ld", "st")], [6, None])


if __name__ == "__main__":
    unittest.main()
