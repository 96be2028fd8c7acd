"""Reads the CSV that scripts/profile prints."""

import csv
import re
from collections import Counter, defaultdict
from pathlib import Path

from .runs import BadInput

Counters = dict[tuple[str, str], Counter[str]]
"""For each row and contender, each metric's total over its kernels."""


def read_counters(path: Path) -> Counters:
    totals: Counters = defaultdict(Counter)
    for kernel in csv.DictReader(path.read_text().splitlines()):
        ranges = next((text for title, text in kernel.items() if "Push/Pop" in str(title)), "")
        if named := re.search(r">:(\S+) ([^\s:]+):", ranges):
            for metric, text in kernel.items():
                if metric.startswith("l1tex__t_") and metric.endswith(".sum"):
                    totals[named[1], named[2]][metric] += int(text.replace(",", ""))
    if not totals:
        raise BadInput(f"{path} holds no kernel that scripts/profile measured")
    return dict(totals)


def sectors_per_request(totals: Counter[str], access: str) -> float | None:
    """`access` is `ld` or `st`. None if there was no such request."""
    requests = totals[f"l1tex__t_requests_pipe_lsu_mem_global_op_{access}.sum"]
    sectors = totals[f"l1tex__t_sectors_pipe_lsu_mem_global_op_{access}.sum"]
    return sectors / requests if requests else None
