"""Rewrites the tables and charts in docs/ from runs of the benchmark."""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from . import charts, jobs, tables
from .counters import Counters, read_counters
from .pages import fill_regions
from .runs import BadInput, Run, merged, read_run


def _gpu_texts(runs: Sequence[Run], counters: Counters | None) -> dict[str, str]:
    texts = {
        "cards": tables.cards(runs),
        "sweep": "\n\n".join(
            f"![The sweep on the {run.card}](charts/{_sweep_file(run)})" for run in runs
        ),
        "gibibyte": tables.gibibyte(runs),
        "simulation": tables.ratios(jobs.SIMULATION, runs, with_times=True),
        "small": tables.ratios(jobs.SMALL, runs, with_times=True),
        "halos": tables.ratios(jobs.HALOS, runs),
        "drop-ins": tables.ratios(jobs.DROP_INS, runs),
        "losses": tables.shortfalls(runs, of_peers=True),
        "other-goals": tables.shortfalls(runs, of_peers=False),
    }
    if large := [run for run in runs if run.has("scaling/.*")]:
        texts["scaling"] = tables.ratios(jobs.SCALING, large)
    if counters:
        texts["textbook-cards"] = "\n".join(f"- {run.platform}" for run in runs)
        for name, lines in jobs.TEXTBOOK.items():
            texts[f"textbook-{name}"] = tables.textbook(lines, runs, counters)
    return texts


def _sweep_file(run: Run) -> str:
    return f"sweep-{run.card.lower().replace(' ', '-')}.svg"


def make_files(docs: Path, runs: Sequence[Run], counters: Counters | None) -> dict[Path, str]:
    """What to write. Bad input throws here, before any file has changed."""
    texts: dict[str, str] = {}
    files: dict[Path, str] = {}
    # These families have tables of their own, and so can be measured alone.
    families: list[
        tuple[str, list[jobs.Job], Callable[[Sequence[jobs.Job], Sequence[Run]], str]]
    ] = [
        ("rows", jobs.ROWS, tables.over_copy_and_peer),
        ("host-rows", jobs.HOST_ROWS, tables.ratios),
        ("cells", jobs.CELLS, tables.ratios),
        ("your-code", jobs.YOUR_CODE, tables.ratios),
        ("ranks", jobs.RANKS, partial(tables.ratios, with_times=True)),
    ]
    for region, lines, table in families:
        rows = "|".join(job.rows for job in lines)
        if measured := [run for run in runs if run.has(rows)]:
            texts[region] = table(lines, measured)
        runs = [rest for run in runs if (rest := run.without(rows)).rows]
    if on_gpus := [run for run in runs if not run.is_on_host]:
        texts |= _gpu_texts(on_gpus, counters)
        files[docs / "charts/headlines.svg"] = charts.headlines(on_gpus[0])
        files |= {docs / "charts" / _sweep_file(run): charts.sweep(run) for run in on_gpus}
    if on_host := [run for run in runs if run.is_on_host]:
        texts["host"] = tables.ratios(jobs.HOST, on_host)
    return files | {page: fill_regions(page.read_text(), texts) for page in docs.glob("*.md")}


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser("scripts/report", description=__doc__)
    parser.add_argument(
        "runs",
        nargs="+",
        type=Path,
        metavar="RUN.json",
        help="the first card is the headline; a card's later files replace its earlier rows",
    )
    parser.add_argument(
        "--counters", type=Path, metavar="CSV", help="also rewrite the textbook tables"
    )
    parser.add_argument("--docs", type=Path, default=Path(__file__).parents[2] / "docs")
    given = parser.parse_args(arguments)
    try:
        counters = read_counters(given.counters) if given.counters else None
        for path, text in make_files(
            given.docs, merged(map(read_run, given.runs)), counters
        ).items():
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
    except (BadInput, OSError) as error:
        print(f"report: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
