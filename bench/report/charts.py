"""The manual's charts, as SVG."""

import io
import re
from collections.abc import Sequence
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from .jobs import CALL_HEADLINES, LAMMPS_ATOM_STEPS, OPERATIONS, PROGRAM_HEADLINES, Job
from .runs import SIZE, Case, Run
from .tables import atom_steps, show_ratio

OURS, PEER, TIE, LOSS = "#2166ac", "#b0b0b0", "#ececec", "#e66a3c"


def _svg(figure: Figure) -> str:
    """The same figure gives the same text, and its words stay searchable."""
    text = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "lanewise"}):
        figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


class Bar(NamedTuple):
    title: str
    ratio: float
    verdict: str


def _bar(run: Run, job: Job) -> Bar:
    case = run.worst(run.select(job.cases), job.against)
    return Bar(job.title, case.ratio(job.against), run.verdict(case, job.against))


def _melt_bar(run: Run, atoms: int) -> Bar:
    ratio = atom_steps(run, atoms) / LAMMPS_ATOM_STEPS[atoms]
    title = f"Melt, {atoms:,} atoms, over LAMMPS as published"
    return Bar(title, ratio, "win" if ratio > 1 else "loss")


def _draw(axes: Axes, title: str, bars: Sequence[Bar]) -> None:
    """A bar runs from 1 to its ratio."""
    for place, bar in enumerate(bars):
        colour = {"win": OURS, "tie": PEER, "loss": LOSS}[bar.verdict]
        axes.barh(place, bar.ratio - 1, 0.7, left=1, color=colour)
        words = f"{show_ratio(bar.ratio)}×" + ("" if bar.verdict == "win" else f" {bar.verdict}")
        axes.annotate(
            words, (max(bar.ratio, 1), place), (3, 0), textcoords="offset points", va="center"
        )
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_yticks(range(len(bars)), [bar.title for bar in bars])
    axes.set_ylim(len(bars) - 0.4, -0.6)
    axes.set_title(title, loc="left", fontsize=10, fontweight="bold")
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(axis="y", length=0)


def headlines(run: Run) -> str:
    programs = [_melt_bar(run, atoms) for atoms in LAMMPS_ATOM_STEPS]
    programs += [_bar(run, job) for job in PROGRAM_HEADLINES]
    calls = [_bar(run, job) for job in CALL_HEADLINES]
    figure = Figure(figsize=(9, 7), layout="constrained")
    above, below = figure.subplots(2, sharex=True, height_ratios=[len(programs), len(calls)])
    _draw(above, "Whole programs", programs)
    _draw(below, "Single calls on large arrays, over the fastest peer", calls)

    ratios = [1, *(bar.ratio for bar in programs + calls)]
    below.set_xscale("log", base=2)
    below.xaxis.set_major_formatter("{x:g}×")
    below.set_xlim(min(ratios) / 1.1, max(ratios) * 1.5)
    below.set_xlabel("lanewise's speed over the other's")
    figure.suptitle(run.platform, fontsize=11)
    return _svg(figure)


def _worst(run: Run, job: Job, size: str) -> Case | None:
    cases = run.matching(f"{job.cases}/{re.escape(size)}")
    return run.worst(cases) if cases else None


def _shade(run: Run, case: Case | None) -> tuple[float, float, float]:
    if case is None:
        return to_rgb("white")
    win = "#c6dbef" if case.ratio() < 1.5 else "#7fb2dc"
    return to_rgb({"loss": LOSS, "tie": TIE, "win": win}[run.verdict(case)])


def sweep(run: Run) -> str:
    """Each square is the worst of an operation's element types and offsets at that size."""
    sizes = [case.name.rsplit("/", 1)[1] for case in run.select(f"copy_from/4B/aligned/{SIZE}")]
    worst = [[_worst(run, job, size) for size in sizes] for job in OPERATIONS]
    figure = Figure(figsize=(9.5, 8.5), layout="constrained")
    axes = figure.subplots()
    axes.pcolormesh([[_shade(run, case) for case in line] for line in worst], edgecolors="white")
    for y, line in enumerate(worst):
        for x, case in enumerate(line):
            axes.text(
                x + 0.5,
                y + 0.5,
                show_ratio(case.ratio()) if case else "",
                ha="center",
                va="center",
                fontsize=9,
            )
    axes.set_xticks([x + 0.5 for x in range(len(sizes))], sizes, fontsize=9)
    axes.set_yticks(
        [y + 0.5 for y in range(len(worst))], [job.title.replace("`", "") for job in OPERATIONS]
    )
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set_xlabel("Orange is a loss, grey a tie within the noise, and blue a win")
    figure.suptitle(
        f"Speed over the fastest peer, for the worst type and offset\n{run.platform}", fontsize=11
    )
    return _svg(figure)
