"""What a page says in words of its share of a list: "Showing 1-50 of 900", "Page 1 of 7"."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from topkcrawl.extraction import languages
from topkcrawl.extraction.page.model import Line
from topkcrawl.extraction.page.paging import words
from topkcrawl.extraction.page.paging.controls import ELSEWHERE
from topkcrawl.extraction.patterns import lazy_pattern

MAX_COUNTER_CHARS = 100
NUMBER = r"\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d{1,7}"
TO = languages.regex("paging.to")
SPAN = rf"(?<![\d.,])(?P<first>{NUMBER}) ?(?:[-–—~〜～]|{TO}) ?(?P<last>{NUMBER})"
TOTAL = rf"(?P<total>{NUMBER})"
SHARES = [
    lazy_pattern(rf"{SPAN}(?: \w+)? ?(?:{words.OF.pattern}) ?{TOTAL}"),
    lazy_pattern(rf"{SPAN}\D{{0,6}}[共全总] ?{TOTAL}"),
    lazy_pattern(rf"{TOTAL} ?[件개건] ?[中중] ?{SPAN}"),
    lazy_pattern(rf"^(?:showing|displaying|viewing) (?P<last>{NUMBER})(?: \w+)? of {TOTAL}"),
]
YEAR = re.compile(r"(?:19|20)\d\d\W*")
DIGIT = re.compile(r"\d")
# Adverts and bonus entries may be counted or not.
SLACK = 0.1


def counts_more(lines: Sequence[Line], leads: Sequence[Line], pages: int) -> bool:
    """Whether a counter says that there is more than these leads, from so many pages."""
    texts = [text for text in _notes(lines, leads) if not words.OTHER.search(text)]
    if any(int(found[2]) > pages for found in map(words.PAGE_COUNTER.search, texts) if found):
        return True
    shown: dict[int, list[int]] = {}
    for first, last, total in _shares(texts):
        shown.setdefault(total, []).extend((first, last))
    for total, ends in shown.items():
        width = max(ends) - min(ends) + 1
        if abs(width - len(leads)) <= SLACK * width and max(width, len(leads)) < total:
            return True
    return False


def _notes(lines: Sequence[Line], leads: Sequence[Line]) -> Iterator[str]:
    """Short lines with numbers, down to the first heading that is not the list's."""
    end = leads[-1].index + 1
    level = leads[-1].block.heading or 6
    below = takewhile(lambda line: not 0 < line.block.heading <= level, lines[end:])
    for line in (*lines[:end], *below):
        is_note = 4 < len(line.text) <= MAX_COUNTER_CHARS and DIGIT.search(line.text)
        if is_note and line.block.visible and not line.region & ELSEWHERE:
            yield line.text.lower()


def _shares(texts: list[str]) -> Iterator[tuple[int, int, int]]:
    for text in texts:
        found = next(filter(None, (share.search(text) for share in SHARES)), None)
        # "Numbers 1-10 of 2024"
        if found and not YEAR.fullmatch(text, found.start("total")):
            numbers = {name: int(re.sub(r"\D", "", n)) for name, n in found.groupdict().items()}
            yield numbers.get("first", 1), numbers["last"], numbers["total"]
