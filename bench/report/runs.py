"""A run of the benchmark, as the JSON that `--benchmark_out` writes holds it."""

import json
import re
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import quantiles
from typing import Any, Literal

LEAST_NOISE = 0.01
"""Two cards of one kind differ by more than this."""

NOISE_CLASS_ENDS = (20e-6, 200e-6)
"""Shorter calls are noisier, so rows are classed by their seconds."""

TIMED_SINGLY = r"drop_in/\w+/.+/(plain|pool)/\d+"
"""These rows time one call at a time, which is noisier still. They are the last class."""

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
    twin: float | None = None
    """A peer's time over its own, if it was timed twice."""

    @property
    def fastest_peer(self) -> str:
        return min(self.peers, key=lambda name: self.peers[name])

    @property
    def others(self) -> dict[str, float]:
        return self.peers | self.yardsticks

    @property
    def noise_class(self) -> int:
        if re.fullmatch(TIMED_SINGLY, self.name):
            return len(NOISE_CLASS_ENDS) + 1
        return bisect(NOISE_CLASS_ENDS, self.seconds)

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
        if self.is_on_host:
            return "CPU"
        found = re.search(r"\b[A-Z]*\d{2,}\w*", self.platform.split(",")[0])
        return found[0] if found else self.platform

    @property
    def label(self) -> str:
        """Runs with one label replace each other's rows."""
        family = "ranks-" if all("ranks/" in row.name for row in self.rows) else ""
        return family + self.card.lower().replace(" ", "-")

    @cached_property
    def noise(self) -> list[float]:
        """For each class, how far a peer is from itself in 19 rows of 20."""
        gaps: list[list[float]] = [[] for _ in range(len(NOISE_CLASS_ENDS) + 2)]
        for row in self.rows:
            if row.twin is not None:
                gaps[row.noise_class].append(abs(row.twin - 1))
        return [
            quantiles(some, n=20, method="inclusive")[-1] if len(some) > 1 else 0 for some in gaps
        ]

    def verdict(self, row: Row, other: str | None = None) -> Literal["win", "tie", "loss"]:
        """Against that contender, or the fastest peer."""
        noise = max(LEAST_NOISE, self.noise[row.noise_class])
        gap = row.ratio(other) - 1
        return "win" if gap > noise else "loss" if gap < -noise else "tie"

    def matching(self, pattern: str) -> list[Row]:
        """The rows whose whole name matches."""
        return [row for row in self.rows if re.fullmatch(pattern, row.name)]

    def select(self, pattern: str) -> list[Row]:
        """The same, and at least one. A filtered run would give a table with gaps."""
        rows = self.matching(pattern)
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
        entry.get("twin"),
    )


def merged(runs: Iterable[Run]) -> list[Run]:
    """One run for each label. A later run replaces the rows of its names, or all of them if its
    hardware or versions differ."""
    latest: dict[str, Run] = {}
    for run in runs:
        earlier = latest.get(run.label)
        kept = earlier.rows if earlier and earlier.platform == run.platform else []
        rows = {row.name: row for row in [*kept, *run.rows]}
        latest[run.label] = Run(run.platform, list(rows.values()))
    return [latest[label] for label in sorted(latest)]


def read_run(path: Path) -> Run:
    try:
        whole = json.loads(path.read_text())
        return Run(whole["context"]["platform"], [_read_row(row) for row in whole["benchmarks"]])
    except (KeyError, TypeError, ValueError) as error:
        raise BadInput(f"{path} is not the JSON of a finished benchmark: {error!r}") from error
