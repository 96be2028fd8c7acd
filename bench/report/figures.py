"""The current figures, as bench/figures keeps them: a file for each card, a line for each case."""

import csv
import io
from pathlib import Path

from .runs import BadInput, Case, Run

_TITLES = ["case", "bytes", "microseconds", "peers", "yardsticks", "twin"]


def as_text(run: Run) -> str:
    """The platform comes first. Others' times are given over ours."""

    def ratios(case: Case, times: dict[str, float]) -> str:
        return " ".join(f"{name}={time / case.seconds:.4g}" for name, time in times.items())

    text = io.StringIO()
    lines = csv.writer(text, lineterminator="\n")
    lines.writerows([[run.platform], _TITLES])
    lines.writerows(
        [
            case.name,
            round(case.bytes_moved),
            f"{case.seconds * 1e6:.6g}",
            ratios(case, case.peers),
            ratios(case, case.yardsticks),
            "" if case.twin is None else f"{case.twin:.4g}",
        ]
        for case in run.cases
    )
    return text.getvalue()


def _read_case(line: list[str]) -> Case:
    name, bytes_moved, microseconds, peers, yardsticks, twin = line
    seconds = float(microseconds) / 1e6

    def times(ratios: str) -> dict[str, float]:
        pairs = (each.split("=") for each in ratios.split())
        return {other: float(ratio) * seconds for other, ratio in pairs}

    own_twin = float(twin) if twin else None
    return Case(name, float(bytes_moved), seconds, times(peers), times(yardsticks), own_twin)


def from_text(text: str, origin: Path) -> Run:
    try:
        (platform,), _, *lines = csv.reader(text.splitlines())
        return Run(platform, [_read_case(line) for line in lines])
    except ValueError as error:
        raise BadInput(f"{origin} is not a file of figures: {error}") from error
