"""Puts generated text between a page's `<!-- report: name -->` and `<!-- end -->`."""

import re
from collections.abc import Mapping

from .runs import BadInput

_REGION = re.compile(r"(<!-- report: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def fill_regions(page: str, texts: Mapping[str, str]) -> str:
    """A region that has no new text keeps what it has."""
    if len(_REGION.findall(page)) != page.count("<!-- report: "):
        raise BadInput("a page has a report marker with no end marker")
    return _REGION.sub(
        lambda found: f"{found[1]}{texts[found[2]]}\n{found[3]}" if found[2] in texts else found[0],
        page,
    )
