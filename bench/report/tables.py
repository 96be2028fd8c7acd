"""The manual's tables, as Markdown. A figure that misses its goal is in bold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from .counters import Counters, sectors_per_request
from .jobs import OPERATIONS, Job
from .runs import PEER_GOAL, SIZE, WIN, Row, Run


def markdown(titles: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [titles, ["---"] * len(titles), *lines])


def show_ratio(ratio: float) -> str:
    """Rounds down, so that a miss never reads as its goal."""
    digits = 3 if ratio < 1.1 else 2 if ratio < 10 else 0
    return f"{int(ratio * 10**digits + 1e-9) / 10**digits:.{digits}f}"


def ratio_range(rows: Sequence[Row], against: str | None) -> str:
    rows = [row for row in rows if against is None or against in row.others]
    if not rows:
        return ""
    ratios = [row.ratio(against) for row in rows]
    least, most = show_ratio(min(ratios)), show_ratio(max(ratios))
    misses = any((against or row.fastest_peer) in row.missed_goals for row in rows)
    return (f"**{least}**" if misses else least) + ("" if least == most else f"–{most}")


def _swept(run: Run) -> list[Row]:
    return [row for job in OPERATIONS for row in run.select(f"{job.rows}/{SIZE}")]


def cards(runs: Sequence[Run]) -> str:
    def line(run: Run) -> list[str]:
        ratios = [row.ratio() for row in _swept(run)]
        losses = sum(ratio < PEER_GOAL for ratio in ratios)
        wins = sum(ratio > WIN for ratio in ratios)
        copy = run.select("copy_from/4B/aligned/1GiB")[0].gigabytes_per_second("copy")
        counts = [len(ratios), wins, len(ratios) - wins - losses, losses]
        return [run.platform, f"{copy:,.0f}", *(f"{count:,}" for count in counts)]

    titles = ["Card and versions", "Copy, GB/s", "Cells", "Wins", "Ties", "Losses"]
    return markdown(titles, map(line, runs))


def gibibyte(runs: Sequence[Run]) -> str:
    return over_copy_and_peer([Job(job.title, f"{job.rows}/1GiB") for job in OPERATIONS], runs)


def over_copy_and_peer(jobs: Sequence[Job], runs: Sequence[Run]) -> str:
    columns = [(run, against) for run in runs for against in ("copy", None)]
    return markdown(
        [
            "Job",
            *(
                f"{run.card}, over {'a copy' if against else 'the fastest peer'}"
                for run, against in columns
            ),
        ],
        (
            [
                job.title,
                *(ratio_range(run.select(job.rows), against) for run, against in columns),
            ]
            for job in jobs
        ),
    )


def ratios(jobs: Sequence[Job], runs: Sequence[Run], with_times: bool = False) -> str:
    def cells(job: Job, run: Run) -> list[str]:
        rows = run.select(job.rows)
        times = sorted(row.seconds * 1e6 for row in rows)
        ends = dict.fromkeys(f"{time:,.1f}" for time in (times[0], times[-1]))
        return ["–".join(ends)] * with_times + [ratio_range(rows, job.against)]

    kinds = ["microseconds"] * with_times + ["ratio"]
    return markdown(
        [
            "Job",
            *(f"{'CPU' if run.is_on_host else run.card}, {kind}" for run in runs for kind in kinds),
        ],
        ([job.title, *(cell for run in runs for cell in cells(job, run))] for job in jobs),
    )


def shortfalls(runs: Sequence[Run], of_peers: bool) -> str:
    """Every row below 0.99 of its fastest peer, or else every other goal that a row missed."""
    found: dict[tuple[str, str], list[list[str]]] = defaultdict(lambda: [[] for _ in runs])
    for column, run in enumerate(runs):
        for row in run.rows:
            is_loss = bool(row.peers) and row.ratio() < PEER_GOAL
            if of_peers:
                missed = {row.fastest_peer: PEER_GOAL} if is_loss else {}
            else:
                missed = {
                    other: goal
                    for other, goal in row.missed_goals.items()
                    if other in row.yardsticks or row.ratio(other) >= PEER_GOAL
                }
            name, size = re.split(r"/(?=[^/]*$)", row.name)
            for other, goal in missed.items():
                key = (name, "" if of_peers else f"{goal:g} of `{other}`")
                found[key][column].append(f"{size}: {show_ratio(row.ratio(other))}")

    return markdown(
        ["Rows", *([] if of_peers else ["Goal"]), *(run.card for run in runs)],
        (
            [f"`{name}`", *([] if of_peers else [goal]), *(", ".join(cell) for cell in cells)]
            for (name, goal), cells in sorted(found.items())
        ),
    )


def textbook(jobs: Sequence[Job], runs: Sequence[Run], counters: Counters) -> str:
    def line(job: Job) -> list[str]:
        rows = [run.select(job.rows)[0] for run in runs]
        shares = [
            row.gigabytes_per_second(job.against) / row.gigabytes_per_second("copy") for row in rows
        ]
        totals = counters.get((rows[0].name, job.against or "lanewise"))
        sectors = [
            sectors_per_request(totals, access) if totals else None for access in ("ld", "st")
        ]
        return [
            job.title,
            *(f"{share:.2f}" for share in shares),
            *("" if count is None else f"{count:.1f}" for count in sectors),
        ]

    speeds = (f"{run.card}, over a copy" for run in runs)
    return markdown(["Kernel", *speeds, "Sectors a load", "Sectors a store"], map(line, jobs))
