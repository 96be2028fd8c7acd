"""Sectors a request, from the CSV that scripts/profile prints."""

import csv
import re
from collections import Counter, defaultdict
from pathlib import Path

from .runs import BadInput

Sectors = dict[tuple[str, str], list[str]]
"""For each case and contender, those of a load and of a store. Empty if it made no such request."""


def read_counters(path: Path) -> Sectors:
    totals: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for kernel in csv.DictReader(path.read_text().splitlines()):
        ranges = next((text for title, text in kernel.items() if "Push/Pop" in str(title)), "")
        if named := re.search(r">:(\S+) ([^\s:]+):", ranges):
            for metric, text in kernel.items():
                if metric.startswith("l1tex__t_") and metric.endswith(".sum"):
                    totals[named[1], named[2]][metric] += int(text.replace(",", ""))
    if not totals:
        raise BadInput(f"{path} holds no kernel that scripts/profile measured")
    return {key: [_per_request(own, way) for way in ("ld", "st")] for key, own in totals.items()}


def _per_request(totals: Counter[str], access: str) -> str:
    requests = totals[f"l1tex__t_requests_pipe_lsu_mem_global_op_{access}.sum"]
    sectors = totals[f"l1tex__t_sectors_pipe_lsu_mem_global_op_{access}.sum"]
    return f"{sectors / requests:.1f}" if requests else ""


def as_text(sectors: Sectors) -> str:
    lines = [
        ["case", "contender", "load", "store"],
        *([*key, *own] for key, own in sectors.items()),
    ]
    return "".join(",".join(line) + "\n" for line in lines)


def from_text(text: str) -> Sectors:
    lines = list(csv.reader(text.splitlines()))[1:]
    return {(case, contender): own for case, contender, *own in lines}
