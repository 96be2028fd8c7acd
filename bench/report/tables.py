"""The manual's tables, as Markdown. A loss to a peer is in bold."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median_low

from .counters import Sectors
from .jobs import (
    DROP_IN_CALLS,
    DROP_IN_USES,
    LAMMPS_ATOM_STEPS,
    OPERATIONS,
    PLASMA_POWERS,
    Job,
    Loss,
)
from .runs import SIZE, Case, Run


def markdown(titles: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [titles, ["---"] * len(titles), *lines])


def show_ratio(ratio: float) -> str:
    """Rounds down, so that a loss never reads as 1."""
    digits = 2 if ratio < 10 else 0
    return f"{int(ratio * 10**digits + 1e-9) / 10**digits:.{digits}f}"


def _shown(run: Run, case: Case, against: str | None) -> str:
    text = show_ratio(case.ratio(against))
    return f"**{text}**" if run.verdict(case, against) == "loss" else text


def usual_and_worst(run: Run, pattern: str, against: str | None = None) -> list[str]:
    """The median case, and the worst loss or else the least ratio."""
    cases = sorted(run.select(pattern), key=lambda case: case.ratio(against))
    usual = cases[(len(cases) - 1) // 2]
    return [_shown(run, case, against) for case in (usual, run.worst(cases, against))]


def sweep(run: Run) -> str:
    cases = [case for job in OPERATIONS for case in run.select(f"{job.cases}/{SIZE}")]
    verdicts = Counter(run.verdict(case) for case in cases)
    copy = run.select("copy_from/4B/aligned/1GiB")[0].gigabytes_per_second("copy")
    return (
        f"Of the {len(cases):,} cases behind this chart, lanewise wins {verdicts['win']:,}, "
        f"ties {verdicts['tie']:,} and loses {verdicts['loss']:,}.\n"
        f"A copy runs at {copy:,.0f} GB/s on this card ({run.platform})."
    )


def noise(run: Run) -> str:
    short, middling, long, single = (f"{share:.1%}" for share in run.noise)
    return (
        f"The noise was {short} for calls of under 20 microseconds, {middling} under 200, {long} "
        f"for longer ones, and {single} for the drop-ins."
    )


def large(jobs: Sequence[Job], run: Run) -> str:
    def line(job: Job) -> list[str]:
        shares = [case.ratio("copy") for case in run.select(job.cases) if "copy" in case.others]
        share = show_ratio(median_low(shares)) if shares else ""
        return [job.title, share, *usual_and_worst(run, job.cases)]

    return markdown(["Job", "Over a copy", "Over the fastest peer", "At worst"], map(line, jobs))


def ratios(jobs: Sequence[Job], run: Run) -> str:
    return markdown(
        ["Job", "Usually", "At worst"],
        ([job.title, *usual_and_worst(run, job.cases, job.against)] for job in jobs),
    )


def _side_by_side(jobs: Sequence[Job], runs: dict[str, Run], prefix: str = "") -> str:
    def entry(run: Run, job: Job) -> str:
        usual, worst = usual_and_worst(run, f"{prefix}({job.cases})")
        return usual if usual == worst else f"{usual} ({worst})"

    return markdown(
        ["Job", *runs], ([job.title, *(entry(run, job) for run in runs.values())] for job in jobs)
    )


def ranks(jobs: Sequence[Job], runs: Sequence[Run]) -> str:
    return _side_by_side(jobs, {run.card: run for run in runs})


def host(jobs: Sequence[Job], run: Run) -> str:
    settings = {
        "one_core": "One core",
        "all_cores": "All cores",
        "one_core_cached": "One core, cached",
        "all_cores_cached": "All cores, cached",
    }
    # Each setting is judged by its own noise, since one core is far steadier than all.
    parts = {
        title: Run(run.platform, run.select(f"host/{each}/.*")) for each, title in settings.items()
    }
    return f"{run.platform}.\n\n" + _side_by_side(jobs, parts, r"host/\w+/")


def drop_ins(run: Run) -> str:
    def line(job: Job) -> list[str]:
        patterns = (f"{job.cases}/{use}" for use in DROP_IN_USES.values())
        return [
            job.title,
            *(usual_and_worst(run, each)[0] if run.matching(each) else "" for each in patterns),
        ]

    return markdown(["Drop-in", *DROP_IN_USES], map(line, DROP_IN_CALLS))


def milliseconds(jobs: Sequence[Job], sizes: Sequence[int], run: Run) -> str:
    def line(job: Job) -> list[str]:
        cases = (run.select(f"{job.cases}/{size}")[0] for size in sizes)
        return [job.title, *(f"{case.seconds * 1e3:.1f} ms" for case in cases)]

    return markdown(["Search", *(f"{size:,} points" for size in sizes)], map(line, jobs))


def atom_steps(run: Run, atoms: int) -> float:
    """The melt's, in a second."""
    return atoms / run.select(f"melt/{atoms}")[0].seconds


def melt(run: Run) -> str:
    def line(atoms: int, published: float) -> list[str]:
        ours = atom_steps(run, atoms)
        speeds = (f"{speed / 1e6:,.0f}" for speed in (ours, published))
        return [f"{atoms:,}", *speeds, show_ratio(ours / published)]

    titles = ["Atoms", "lanewise", "LAMMPS, as published", "Ratio"]
    return markdown(titles, (line(*each) for each in LAMMPS_ATOM_STEPS.items()))


def plasma(run: Run) -> str:
    def line(power: int) -> list[str]:
        case = run.select(f"plasma/{10**power}")[0]
        others = (_shown(run, case, other) for other in ("thrust-tuned", "waiting"))
        return [f"10^{power}", f"{case.seconds * 1e6:.0f}", *others]

    titles = ["Particles", "Microseconds a step", "Over Thrust", "Over lanewise's tables"]
    return markdown(titles, map(line, PLASMA_POWERS))


def losses(kinds: Sequence[Loss], run: Run) -> str:
    """For each kind that has any, how many of its cases are behind, and the worst."""
    lines = []
    taken: set[str] = set()
    for job, cause, most_seconds in kinds:
        cases = [
            case
            for case in run.matching(job.cases)
            if case.name not in taken
            and case.seconds < most_seconds
            and (job.against or case.peers)
        ]
        taken |= {case.name for case in cases}
        lost = [
            each.ratio(job.against) for each in cases if run.verdict(each, job.against) == "loss"
        ]
        if lost:
            lines.append([job.title, f"{len(lost)} of {len(cases)}", show_ratio(min(lost)), cause])
    return markdown(["Job", "Cases that lose", "At worst", "Why"], lines)


def textbook(jobs: Sequence[Job], run: Run, sectors: Sectors) -> str:
    def line(job: Job) -> list[str]:
        case = run.select(job.cases)[0]
        share = case.gigabytes_per_second(job.against) / case.gigabytes_per_second("copy")
        counts = sectors.get((case.name, job.against or "lanewise"), ["", ""])
        return [job.title, f"{share:.2f}", *counts]

    return markdown(["Kernel", "Over a copy", "Sectors a load", "Sectors a store"], map(line, jobs))
