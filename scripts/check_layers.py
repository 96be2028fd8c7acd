"""Fails on an include of the library that points up. docs/architecture.md describes the layers.

Usage: check_layers.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the bottom up. A file belongs to the first layer with a pattern for its path, and may
# include that layer and those below. `@` stands for include/lanewise/.
HEADER_LAYERS = [
    r"@detail/backend/"
    r"|@(errors|grid_stride|memory_resource|resource_adaptor|stream\w*|tags|version)\.",
    r"@detail/types/|@(list_writer|operators|row_editor)\.",
    r"@detail/abi/",
    r"@detail/tile/",
    r"@detail/kernels/",
    r"@detail/containers/|@(exact_accumulator|reversed_view)\.",
    r"@operations/",
    r"@(cell_grid|column_set|device_\w+|field_span|fixed_point_\w+|for_each_index|lanewise)\."
    r"|@(population|ragged|soa\w*)\.",
    r"@detail/(mpi|thrust)/|@(mpi|thrust)[./]",
]
TOP_HEADER_LAYER_FOR_SOURCES = 5

# The same for the compiled library. A family's declarations count as the family itself, so that
# a call cannot go up by way of them.
FOLDERS = [
    "backend",
    "core",
    "tools",
    "movement",
    "records",
    "row_sets",
    "selections",
    "sorting",
    "rows",
    "reductions",
    "cells",
    "ragged",
    "neighbours",
    "populations",
    "functions",
    "memory",
    "mpi",
]
FAMILY_OF_ABI = {"exact_sum": "reductions", "transfers": "memory"}


def header_layer(path: str) -> int | None:
    short = path.replace("include/lanewise/", "@")
    return next((i for i, layer in enumerate(HEADER_LAYERS) if re.match(layer, short)), None)


def source_layer(path: str) -> int | None:
    folder = path.split("/")[1]
    if path.startswith("include/lanewise/detail/abi/"):
        folder = FAMILY_OF_ABI.get(Path(path).stem, Path(path).stem)
    return FOLDERS.index(folder) if folder in FOLDERS else None


def points_up(path: str, included: str) -> bool:
    header, source = header_layer(included), source_layer(included)
    if path.startswith("include/"):
        return header is None or header > (header_layer(path) or 0)
    if source is not None:
        return source > (source_layer(path) or 0)
    return header is None or header > TOP_HEADER_LAYER_FOR_SOURCES


def faults(root: Path) -> Iterator[str]:
    for file in sorted([*root.glob("include/**/*.hpp"), *root.glob("src/**/*.[ch]*")]):
        path = file.relative_to(root).as_posix()
        if (header_layer if path.startswith("include/") else source_layer)(path) is None:
            yield f"{path}: belongs to no layer"
        for public, own in re.findall(r'#include (?:<(lanewise/.*?)>|"(.*?)")', file.read_text()):
            included = f"include/{public}" if public else f"src/{own}"
            if points_up(path, included):
                yield f"{path}: the include of {included} points up"


if __name__ == "__main__":
    found = list(faults(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1]))
    sys.exit("\n".join(found) or None)
