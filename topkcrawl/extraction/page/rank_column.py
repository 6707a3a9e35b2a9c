"""Looks for a column of ranks in raw HTML, as a cheap sign of a chart."""

import re

from topkcrawl.extraction.page.text import has_text

LONE_NUMBER = re.compile(r">\s*+[#=]?(\d{1,4})\.?\s*+<")
MIN_RANKS = 8
# A pager or a calendar has next to nothing between its numbers.
MIN_CHARS_IN_A_ROW = 8
MAX_MARKUP_IN_A_ROW = 30_000


def has_rank_column(html: str) -> bool:
    """Whether the markup has consecutive numbers, each alone in an element, with text between."""
    runs: dict[int, tuple[int, int]] = {}  # by its last number: a run's length, and where it ends
    for found in LONE_NUMBER.finditer(html):
        number = int(found[1])
        length, end = runs.get(number - 1, (0, 0))
        is_near = length and found.start() - end < MAX_MARKUP_IN_A_ROW
        goes_on = is_near and has_text(html[end - 1 : found.start() + 1], MIN_CHARS_IN_A_ROW)
        length = length + 1 if goes_on else 1
        if length >= MIN_RANKS:
            return True
        # The same number may come again as a figure in the row.
        former, former_end = runs.get(number, (0, 0))
        if (
            length > former
            or length == 1 == former
            or found.start() - former_end > MAX_MARKUP_IN_A_ROW
        ):
            runs[number] = length, found.end()
    return False
