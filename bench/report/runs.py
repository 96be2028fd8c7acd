"""Reads a run of the benchmark from the JSON that `--benchmark_out` writes."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PEER_GOAL = 0.99
"""Below this share of the fastest peer's speed a row is a loss."""

WIN = 1.01
"""Above this it is a win, and between the two a tie."""

SIZE = r"(?:2\^\d+|\d+[MG]iB)"
"""The last part of the name of a row of the sweep."""


class BadInput(Exception):
    """A file that the report cannot be made from."""


@dataclass(frozen=True)
class Row:
    name: str
    bytes_moved: float
    seconds: float
    peers: dict[str, float]
    yardsticks: dict[str, float]
    missed_goals: dict[str, float]

    @property
    def fastest_peer(self) -> str:
        return min(self.peers, key=lambda name: self.peers[name])

    @property
    def others(self) -> dict[str, float]:
        return self.peers | self.yardsticks

    def ratio(self, other: str | None = None) -> float:
        """Our speed over that contender's, or over the fastest peer's."""
        return self.others[other or self.fastest_peer] / self.seconds

    def gigabytes_per_second(self, other: str | None = None) -> float:
        """That contender's speed, or ours."""
        return self.bytes_moved / (self.others[other] if other else self.seconds) / 1e9


@dataclass(frozen=True)
class Run:
    platform: str
    rows: list[Row]

    @property
    def is_on_host(self) -> bool:
        return all(row.name.startswith("host/") for row in self.rows)

    @property
    def card(self) -> str:
        """Such as H100."""
        found = re.search(r"\b[A-Z]*\d{2,}\w*", self.platform.split(",")[0])
        return found[0] if found else self.platform

    def has(self, pattern: str) -> bool:
        return any(re.fullmatch(pattern, row.name) for row in self.rows)

    def without(self, pattern: str) -> "Run":
        return Run(self.platform, [row for row in self.rows if not re.fullmatch(pattern, row.name)])

    def select(self, pattern: str) -> list[Row]:
        """The rows whose whole name matches. A filtered run would give a table with gaps."""
        rows = [row for row in self.rows if re.fullmatch(pattern, row.name)]
        if not rows:
            raise BadInput(f"the run on {self.platform} has no row that matches {pattern}")
        return rows


def _read_row(entry: dict[str, Any]) -> Row:
    name = entry["name"].split("/iterations:")[0]
    if entry.get("error_occurred"):
        raise BadInput(f"the row {name} has no time: {entry.get('error_message')}")

    def counters(kind: str) -> dict[str, float]:
        return {key.split()[0]: value for key, value in entry.items() if key.endswith(f" {kind}")}

    return Row(
        name,
        entry["bytes"],
        entry["lanewise"],
        counters("peer"),
        counters("yardstick"),
        counters("missed"),
    )


def merged(runs: Iterable[Run]) -> list[Run]:
    """One run for each platform, in which a later file's row replaces an earlier one's."""
    rows: dict[str, dict[str, Row]] = defaultdict(dict)
    for run in runs:
        rows[run.platform] |= {row.name: row for row in run.rows}
    return [Run(platform, list(named.values())) for platform, named in rows.items()]


def read_run(path: Path) -> Run:
    try:
        whole = json.loads(path.read_text())
        return Run(whole["context"]["platform"], [_read_row(row) for row in whole["benchmarks"]])
    except (KeyError, TypeError, ValueError) as error:
        raise BadInput(f"{path} is not the JSON of a finished benchmark: {error!r}") from error
