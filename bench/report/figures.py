"""The current figures, as bench/figures keeps them: a file for each card, a line for each row."""

import csv
import io
from pathlib import Path

from .runs import BadInput, Row, Run

_TITLES = ["row", "bytes", "microseconds", "peers", "yardsticks", "twin"]


def as_text(run: Run) -> str:
    """The platform comes first. Others' times are given over ours."""

    def ratios(row: Row, times: dict[str, float]) -> str:
        return " ".join(f"{name}={time / row.seconds:.4g}" for name, time in times.items())

    text = io.StringIO()
    lines = csv.writer(text, lineterminator="\n")
    lines.writerows([[run.platform], _TITLES])
    lines.writerows(
        [
            row.name,
            round(row.bytes_moved),
            f"{row.seconds * 1e6:.6g}",
            ratios(row, row.peers),
            ratios(row, row.yardsticks),
            "" if row.twin is None else f"{row.twin:.4g}",
        ]
        for row in run.rows
    )
    return text.getvalue()


def _read_row(line: list[str]) -> Row:
    name, bytes_moved, microseconds, peers, yardsticks, twin = line
    seconds = float(microseconds) / 1e6

    def times(ratios: str) -> dict[str, float]:
        pairs = (each.split("=") for each in ratios.split())
        return {other: float(ratio) * seconds for other, ratio in pairs}

    own_twin = float(twin) if twin else None
    return Row(name, float(bytes_moved), seconds, times(peers), times(yardsticks), own_twin)


def from_text(text: str, origin: Path) -> Run:
    try:
        (platform,), _, *lines = csv.reader(text.splitlines())
        return Run(platform, [_read_row(line) for line in lines])
    except ValueError as error:
        raise BadInput(f"{origin} is not a file of figures: {error}") from error
