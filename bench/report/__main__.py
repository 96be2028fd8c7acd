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
CARD = "h100"
"""The manual shows this card, or else the first that has figures."""


def _card_texts(run: Run, sectors: Sectors) -> dict[str, str]:
    return {
        "melt": tables.melt(run),
        "plasma": tables.plasma(run),
        "sweep": tables.sweep(run),
        "large": tables.large(jobs.LARGE, run),
        "sums": tables.ratios(jobs.SUMS, run),
        "searches": tables.milliseconds(jobs.SEARCHES, jobs.SEARCHED_POINTS, run),
        "small": tables.ratios(jobs.SMALL, run),
        "drop-ins": tables.drop_ins(run),
        "losses": tables.losses(jobs.LOSSES, run),
        "noise": tables.noise(run),
    } | {
        f"textbook-{name}": tables.textbook(lines, run, sectors)
        for name, lines in jobs.TEXTBOOK.items()
    }


def make_manual(docs: Path, runs: Sequence[Run], sectors: Sectors) -> dict[Path, str]:
    texts: dict[str, str] = {}
    files: dict[Path, str] = {}
    if on_ranks := [run for run in runs if run.label.startswith("ranks-")]:
        texts["ranks"] = tables.ranks(jobs.RANKS, on_ranks[::-1])
    alone = [run for run in runs if run not in on_ranks]
    if on_cards := [run for run in alone if not run.is_on_host]:
        card = min(on_cards, key=lambda run: run.label != CARD)
        texts |= _card_texts(card, sectors)
        files[docs / "charts/headlines.svg"] = charts.headlines(card)
        files[docs / "charts/sweep.svg"] = charts.sweep(card)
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
        "runs", nargs="*", type=Path, metavar="RUN.json", help="its cases replace those kept"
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
