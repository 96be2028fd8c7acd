"""Takes runs of the benchmark into bench/figures, and makes the manual's tables and charts."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from . import charts, counters, figures, jobs, tables
from .counters import Sectors
from .pages import fill_regions
from .runs import BadInput, Run, merged, read_run

ROOT = Path(__file__).parents[2]
SECTORS = "sectors.csv"


def _sweep_chart(run: Run) -> str:
    return f"charts/sweep-{run.label}.svg"


def _card_texts(runs: Sequence[Run], sectors: Sectors) -> dict[str, str]:
    texts = {
        "cards": tables.cards(runs),
        "sweep": "\n\n".join(
            f"![The sweep on the {run.card}]({_sweep_chart(run)})" for run in runs
        ),
        "gibibyte": tables.gibibyte(runs),
        "rows": tables.over_copy_and_peer(jobs.ROWS, runs),
        "cells": tables.ratios(jobs.CELLS, runs),
        "your-code": tables.ratios(jobs.YOUR_CODE, runs),
        "small": tables.ratios(jobs.SMALL, runs, with_times=True),
        "halos": tables.ratios(jobs.HALOS, runs),
        "drop-ins": tables.ratios(jobs.DROP_INS, runs),
        "losses": tables.losses(runs),
    }
    if large := [run for run in runs if any(row.name.startswith("scaling/") for row in run.rows)]:
        texts["scaling"] = tables.ratios(jobs.SCALING, large)
    if with_lists := [run for run in runs if run.matching("neighbours/.*")]:
        texts["lists"] = tables.ratios(jobs.LISTS, with_lists)
        texts["searches"] = tables.milliseconds(jobs.SEARCHES, jobs.SEARCHED_POINTS, with_lists[0])
        texts["melt"] = tables.melt(with_lists[0])
    if with_populations := [run for run in runs if run.matching("plasma/.*")]:
        texts["populations"] = tables.ratios(jobs.POPULATIONS, with_populations)
        texts["plasma"] = tables.ratios(jobs.PLASMA, with_populations, with_times=True)
    if with_calls := [run for run in runs if run.matching("drop_in/sort_by_key/.*")]:
        texts["drop-in-calls"] = tables.drop_in_calls(with_calls[0])
    for name, lines in jobs.TEXTBOOK.items():
        texts[f"textbook-{name}"] = tables.textbook(lines, runs, sectors)
    return texts


def make_manual(docs: Path, runs: Sequence[Run], sectors: Sectors) -> dict[Path, str]:
    texts: dict[str, str] = {}
    files: dict[Path, str] = {}
    if on_ranks := [run for run in runs if run.label.startswith("ranks-")]:
        texts["ranks"] = tables.ratios(jobs.RANKS, on_ranks[::-1], with_times=True)
    alone = [run for run in runs if run not in on_ranks]
    if on_cards := [run for run in alone if not run.is_on_host]:
        texts |= _card_texts(on_cards, sectors)
        files[docs / "charts/headlines.svg"] = charts.headlines(on_cards[0])
        files |= {docs / _sweep_chart(run): charts.sweep(run) for run in on_cards}
    for run in alone:
        if run.is_on_host:
            texts["host"] = tables.host(jobs.HOST, run)
    return files | {page: fill_regions(page.read_text(), texts) for page in docs.glob("*.md")}


def make_files(
    docs: Path, folder: Path, new_runs: Sequence[Path], profile: Path | None
) -> dict[Path, str]:
    """What to write. Bad input throws here, before any file has changed."""
    stored = {path: path.read_text() for path in folder.glob("*.csv")}
    sectors = counters.from_text(stored.pop(folder / SECTORS, ""))
    runs = [figures.from_text(text, path) for path, text in stored.items()]
    runs = merged([*runs, *map(read_run, new_runs)])
    files = {folder / f"{run.label}.csv": figures.as_text(run) for run in runs}

    # The tables come from the rounded figures, so that they are the same when made again.
    runs = [figures.from_text(text, path) for path, text in files.items()]
    if profile:
        sectors |= counters.read_counters(profile)
        files[folder / SECTORS] = counters.as_text(sectors)
    return files | make_manual(docs, runs, sectors)


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser("scripts/report", description=__doc__)
    parser.add_argument(
        "runs", nargs="*", type=Path, metavar="RUN.json", help="its rows replace those kept"
    )
    parser.add_argument("--counters", type=Path, metavar="CSV", help="from scripts/profile")
    parser.add_argument("--docs", type=Path, default=ROOT / "docs")
    parser.add_argument("--figures", type=Path, default=ROOT / "bench/figures")
    given = parser.parse_args(arguments)
    try:
        for path, text in make_files(given.docs, given.figures, given.runs, given.counters).items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    except (BadInput, OSError) as error:
        print(f"report: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
