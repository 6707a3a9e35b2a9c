"""Pagers that name each page by its ranks: "1-50", "51-100"."""

import re
from itertools import pairwise

from topkcrawl.extraction import languages
from topkcrawl.extraction.patterns import lazy_pattern

TO = languages.regex("paging.to")
RANGE = lazy_pattern(
    rf"(?<![\d.,$€£-])(\d{{1,5}})[位名위]? ?(?:[-–—~〜～]|{TO}) ?#?(\d{{1,5}})(?![\d%])"
    r"|\btop (\d{1,4})\b(?! ?[-–—])",
    re.IGNORECASE,
)
MIN_WIDTH = 5

Range = tuple[int, int]


def ranges_in(text: str) -> list[Range]:
    return [(int(first or 1), int(last or top)) for first, last, top in RANGE.findall(text)]


def are_pages(ranges: list[Range]) -> bool:
    """Whether they cut a ranking into equal parts, counting up or down. Bands of size differ."""
    if len(ranges) < 2 or 1 not in (ranges[0][0], ranges[-1][1]):
        return False
    step = 1 if ranges[0][0] == 1 else -1
    *widths, last = [(end - start) * step + 1 for start, end in ranges]
    is_even = len(set(widths)) == 1 and widths[0] >= max(last, MIN_WIDTH)
    return is_even and all(b[0] == a[1] + step for a, b in pairwise(ranges))
