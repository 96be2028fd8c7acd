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
"""Shorter calls are noisier, so cases are classed by their seconds."""

TIMED_SINGLY = r"drop_in/\w+/.+/(plain|pool)/\d+"
"""These cases time one call at a time, which is noisier still. They are the last class."""

SIZE = r"(?:2\^\d+|\d+[MG]iB)"
"""The last part of the name of a case of the sweep."""


class BadInput(Exception):
    """A file that the report cannot be made from."""


@dataclass(frozen=True)
class Case:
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
    cases: list[Case]

    @property
    def is_on_host(self) -> bool:
        return all(case.name.startswith("host/") for case in self.cases)

    @property
    def card(self) -> str:
        """Such as H100."""
        if self.is_on_host:
            return "CPU"
        found = re.search(r"\b[A-Z]*\d{2,}\w*", self.platform.split(",")[0])
        return found[0] if found else self.platform

    @property
    def label(self) -> str:
        """Runs with one label replace each other's cases."""
        family = "ranks-" if all("ranks/" in case.name for case in self.cases) else ""
        return family + self.card.lower().replace(" ", "-")

    @cached_property
    def noise(self) -> list[float]:
        """For each class, how far a peer is from itself in 19 cases of 20."""
        gaps: list[list[float]] = [[] for _ in range(len(NOISE_CLASS_ENDS) + 2)]
        for case in self.cases:
            if case.twin is not None:
                gaps[case.noise_class].append(abs(case.twin - 1))
        return [
            quantiles(some, n=20, method="inclusive")[-1] if len(some) > 1 else 0 for some in gaps
        ]

    def verdict(self, case: Case, other: str | None = None) -> Literal["win", "tie", "loss"]:
        """Against that contender, or the fastest peer."""
        noise = max(LEAST_NOISE, self.noise[case.noise_class])
        gap = case.ratio(other) - 1
        return "win" if gap > noise else "loss" if gap < -noise else "tie"

    def worst(self, cases: Iterable[Case], other: str | None = None) -> Case:
        """The greatest loss, or else the least ratio."""
        return min(cases, key=lambda case: (self.verdict(case, other) != "loss", case.ratio(other)))

    def matching(self, pattern: str) -> list[Case]:
        """The cases whose whole name matches."""
        return [case for case in self.cases if re.fullmatch(pattern, case.name)]

    def select(self, pattern: str) -> list[Case]:
        """The same, and at least one. A filtered run would give a table with gaps."""
        cases = self.matching(pattern)
        if not cases:
            raise BadInput(f"the run on {self.platform} has no case that matches {pattern}")
        return cases


def _read_case(entry: dict[str, Any]) -> Case:
    name = entry["name"].split("/iterations:")[0]
    if entry.get("error_occurred"):
        raise BadInput(f"the case {name} has no time: {entry.get('error_message')}")

    def counters(kind: str) -> dict[str, float]:
        return {key.split()[0]: value for key, value in entry.items() if key.endswith(f" {kind}")}

    return Case(
        name,
        entry["bytes"],
        entry["lanewise"],
        counters("peer"),
        counters("yardstick"),
        entry.get("twin"),
    )


def merged(runs: Iterable[Run]) -> list[Run]:
    """One run for each label. A later run replaces the cases of its names, or all of them if its
    hardware or versions differ."""
    latest: dict[str, Run] = {}
    for run in runs:
        earlier = latest.get(run.label)
        kept = earlier.cases if earlier and earlier.platform == run.platform else []
        cases = {case.name: case for case in [*kept, *run.cases]}
        latest[run.label] = Run(run.platform, list(cases.values()))
    return [latest[label] for label in sorted(latest)]


def read_run(path: Path) -> Run:
    try:
        whole = json.loads(path.read_text())
        return Run(whole["context"]["platform"], [_read_case(case) for case in whole["benchmarks"]])
    except (KeyError, TypeError, ValueError) as error:
        raise BadInput(f"{path} is not the JSON of a finished benchmark: {error!r}") from error
