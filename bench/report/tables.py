"""The manual's tables, as Markdown. A loss to a peer is in bold."""

from collections import Counter
from collections.abc import Iterable, Sequence

from .counters import Sectors
from .jobs import DROP_IN_CALLS, DROP_IN_USES, LAMMPS_ATOM_STEPS, OPERATIONS, Job
from .runs import SIZE, Row, Run


def markdown(titles: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [titles, ["---"] * len(titles), *lines])


def show_ratio(ratio: float) -> str:
    """Rounds down, so that a loss never reads as 1."""
    digits = 3 if ratio < 1.1 else 2 if ratio < 10 else 0
    return f"{int(ratio * 10**digits + 1e-9) / 10**digits:.{digits}f}"


def ratio_range(run: Run, pattern: str, against: str | None) -> str:
    rows = [row for row in run.select(pattern) if against is None or against in row.others]
    if not rows:
        return ""
    ratios = [row.ratio(against) for row in rows]
    least, most = show_ratio(min(ratios)), show_ratio(max(ratios))
    of_peers = (row for row in rows if against not in row.yardsticks)
    loses = any(run.verdict(row, against) == "loss" for row in of_peers)
    return (f"**{least}**" if loses else least) + ("" if least == most else f"–{most}")


def _lacks(run: Run, job: Job, runs: Sequence[Run]) -> bool:
    """Whether only other cards have run that job."""
    return not run.matching(job.rows) and any(other.matching(job.rows) for other in runs)


def _swept(run: Run) -> list[Row]:
    return [row for job in OPERATIONS for row in run.select(f"{job.rows}/{SIZE}")]


def cards(runs: Sequence[Run]) -> str:
    def line(run: Run) -> list[str]:
        verdicts = Counter(run.verdict(row) for row in _swept(run))
        copy = run.select("copy_from/4B/aligned/1GiB")[0].gigabytes_per_second("copy")
        counts = [verdicts["win"], verdicts["tie"], verdicts["loss"]]
        noise = ", ".join(f"{share:.1%}" for share in run.noise)
        return [run.platform, f"{copy:,.0f}", noise, *(f"{count:,}" for count in counts)]

    titles = ["Card and versions", "Copy, GB/s", "Noise", "Wins", "Ties", "Losses"]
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
                *(
                    "" if _lacks(run, job, runs) else ratio_range(run, job.rows, against)
                    for run, against in columns
                ),
            ]
            for job in jobs
        ),
    )


def ratios(jobs: Sequence[Job], runs: Sequence[Run], with_times: bool = False) -> str:
    def cells(job: Job, run: Run) -> list[str]:
        if _lacks(run, job, runs):
            return [""] * (1 + with_times)
        rows = run.select(job.rows)
        times = sorted(row.seconds * 1e6 for row in rows)
        ends = dict.fromkeys(f"{time:,.1f}" for time in (times[0], times[-1]))
        return ["–".join(ends)] * with_times + [ratio_range(run, job.rows, job.against)]

    kinds = ["microseconds"] * with_times + ["ratio"]
    return markdown(
        [
            "Job",
            *(f"{run.card}, {kind}" for run in runs for kind in kinds),
        ],
        ([job.title, *(cell for run in runs for cell in cells(job, run))] for job in jobs),
    )


def drop_in_calls(run: Run) -> str:
    def line(job: Job) -> list[str]:
        patterns = (f"{job.rows}/{use}" for use in DROP_IN_USES.values())
        return [
            job.title,
            *(ratio_range(run, p, None) if run.matching(p) else "" for p in patterns),
        ]

    return markdown([f"On the {run.card}", *DROP_IN_USES], map(line, DROP_IN_CALLS))


def milliseconds(jobs: Sequence[Job], sizes: Sequence[int], run: Run) -> str:
    def line(job: Job) -> list[str]:
        rows = (run.select(f"{job.rows}/{size}")[0] for size in sizes)
        return [job.title, *(f"{row.seconds * 1e3:.1f}" for row in rows)]

    return markdown(
        [f"Milliseconds on the {run.card}", *(f"{size:,} points" for size in sizes)],
        map(line, jobs),
    )


def melt(run: Run) -> str:
    def line(atoms: int, published: float) -> list[str]:
        ours = atoms / run.select(f"melt/{atoms}")[0].seconds
        speeds = (f"{speed / 1e6:,.0f}" for speed in (ours, published))
        return [f"{atoms:,}", *speeds, show_ratio(ours / published)]

    titles = ["Atoms", f"lanewise on the {run.card}", "LAMMPS on an H100, as published", "Ratio"]
    return markdown(titles, (line(*each) for each in LAMMPS_ATOM_STEPS.items()))


def host(jobs: Sequence[Job], run: Run) -> str:
    settings = {
        "one_core": "One core",
        "all_cores": "All cores",
        "one_core_cached": "One core, in the caches",
        "all_cores_cached": "All cores, in the caches",
    }
    # Each setting is judged by its own noise, since one core is far steadier than all.
    parts = {each: Run(run.platform, run.select(f"host/{each}/.*")) for each in settings}
    lines = [
        [
            job.title,
            *(ratio_range(part, f"host/{each}/({job.rows})", None) for each, part in parts.items()),
        ]
        for job in jobs
    ]
    noise = ["The noise, at most", *(f"{max(part.noise):.0%}" for part in parts.values())]
    return f"{run.platform}.\n\n" + markdown(["Job", *settings.values()], [*lines, noise])


def losses(runs: Sequence[Run]) -> str:
    """For each family that has any, how many of its rows are behind a peer, and the worst."""

    def lost(run: Run, family: str) -> str:
        rows = [row for row in run.rows if row.peers and row.name.split("/")[0] == family]
        ratios = [row.ratio() for row in rows if run.verdict(row) == "loss"]
        return f"{len(ratios)} of {len(rows)}, to {show_ratio(min(ratios))}" if ratios else ""

    families = dict.fromkeys(row.name.split("/")[0] for run in runs for row in run.rows)
    lines = ([f"`{family}`", *(lost(run, family) for run in runs)] for family in families)
    return markdown(
        ["Cases", *(run.card for run in runs)], (line for line in lines if any(line[1:]))
    )


def textbook(jobs: Sequence[Job], runs: Sequence[Run], sectors: Sectors) -> str:
    def line(job: Job) -> list[str]:
        rows = [run.select(job.rows)[0] for run in runs]
        shares = [
            row.gigabytes_per_second(job.against) / row.gigabytes_per_second("copy") for row in rows
        ]
        counts = sectors.get((rows[0].name, job.against or "lanewise"), ["", ""])
        return [job.title, *(f"{share:.2f}" for share in shares), *counts]

    speeds = (f"{run.card}, over a copy" for run in runs)
    return markdown(["Kernel", *speeds, "Sectors a load", "Sectors a store"], map(line, jobs))
