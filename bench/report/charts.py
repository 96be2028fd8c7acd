"""The manual's charts, as SVG."""

import io

import matplotlib
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from .jobs import HEADLINES, OPERATIONS, Job
from .runs import SIZE, Row, Run
from .tables import show_ratio

OURS, PEER, TIE, LOSS = "#2166ac", "#b0b0b0", "#ececec", "#e66a3c"


def _svg(figure: Figure) -> str:
    """The same figure gives the same text, and its words stay searchable."""
    text = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "lanewise"}):
        figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def _label(ratio: float) -> str:
    """As in the tables, with two decimals at most."""
    return show_ratio(ratio)[:4]


def headlines(run: Run) -> str:
    rows = [run.select(job.rows)[0] for job in HEADLINES]
    figure = Figure(figsize=(9, 6.4), layout="constrained")
    axes = figure.subplots()
    places = range(len(rows))
    ours = [row.gigabytes_per_second() for row in rows]
    peers = [job.against or row.fastest_peer for job, row in zip(HEADLINES, rows)]
    theirs = [row.gigabytes_per_second(peer) for row, peer in zip(rows, peers)]
    copy = rows[0].gigabytes_per_second("copy")
    axes.barh([place - 0.19 for place in places], ours, 0.38, color=OURS, label="lanewise")
    axes.barh(
        [place + 0.19 for place in places],
        theirs,
        0.38,
        color=PEER,
        label="the fastest of Thrust, CUB and atomicAdd",
    )
    axes.axvline(copy, color="black", linewidth=0.8, linestyle="--", label="a plain copy")

    end = max(*ours, *theirs, copy)
    for place, row, peer in zip(places, rows, peers):
        verdict = run.verdict(row, peer)
        words = f"{_label(row.ratio(peer))}×" + ("" if verdict == "win" else f" {verdict}")
        axes.text(
            end * 1.02, place, words, va="center", color=LOSS if verdict == "loss" else "black"
        )
    axes.set_xlim(0, end * 1.19)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_yticks(places, [job.title for job in HEADLINES])
    axes.set_xlabel("GB/s that the job must read and write")
    axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(f"Large arrays on {run.platform}", fontsize=11)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return _svg(figure)


def _worst(run: Run, job: Job, size: str) -> Row | None:
    rows = (row for row in run.select(f"{job.rows}/{SIZE}") if row.name.endswith(f"/{size}"))
    return min(rows, key=lambda row: (run.verdict(row) != "loss", row.ratio()), default=None)


def _shade(run: Run, row: Row | None) -> tuple[float, float, float]:
    if row is None:
        return to_rgb("white")
    win = "#c6dbef" if row.ratio() < 1.5 else "#7fb2dc"
    return to_rgb({"loss": LOSS, "tie": TIE, "win": win}[run.verdict(row)])


def sweep(run: Run) -> str:
    """Each square is the worst of an operation's element types and offsets at that size."""
    sizes = [row.name.rsplit("/", 1)[1] for row in run.select(f"copy_from/4B/aligned/{SIZE}")]
    worst = [[_worst(run, job, size) for size in sizes] for job in OPERATIONS]
    figure = Figure(figsize=(9.5, 8.5), layout="constrained")
    axes = figure.subplots()
    axes.pcolormesh([[_shade(run, row) for row in line] for line in worst], edgecolors="white")
    for y, line in enumerate(worst):
        for x, row in enumerate(line):
            axes.text(
                x + 0.5,
                y + 0.5,
                _label(row.ratio()) if row else "",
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
