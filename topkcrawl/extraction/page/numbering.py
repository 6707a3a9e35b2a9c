"""Looks for numbering in raw HTML, so that a page with no list title is seldom parsed."""

import re
from collections.abc import Iterable
from math import inf

from topkcrawl.extraction.page.regions import region_of_names
from topkcrawl.extraction.page.text import has_text

MIN_RANKS, MIN_CHARS_IN_A_ROW, MAX_MARKUP_IN_A_ROW = 8, 8, 30_000
MIN_ENTRIES = 5
# A ranking needs five lone numbers or ten before names, but may have gaps and typos.
MIN_LONE_RUN, MIN_RUN, MIN_CHARS_IN_A_NAME = 4, 7, 3

LONE_NUMBER = re.compile(r">\s*+(?P<label>)[#=]?(?P<number>\d{1,4})\.?\s*+(?=<)")
# A number near the start of an element's text, and not in code, a menu's option or a footnote mark.
# `alone` is set if it ends the text too, unless that is a link's, as in a pager.
OPENING_NUMBER = re.compile(
    r">(?=[^<])[^\w<>&{};]*+(?P<label>(?:[^<>\d&{}=;]{1,30}+|&#?\w{1,8}+;){0,3}+)"
    r"(?P<number>\d{1,4}+)(?!\d|[.,:/]\d|[^<]{0,30}+(?:</a>)?</(?:option|sup|script)>)"
    r"(?P<alone>[^\w<]{0,3}+\s*+<(?!/a>))?"
)
ORDERED_LIST = re.compile(r"<(?i:ol)(\s[^<>]*+|)>(.*?)(?:</(?i:ol)|\Z)", re.DOTALL)
LIST_ITEM = re.compile(r"<(?i:li)[\s>]")
QUOTE = r"""(?:\\*"|&quot;|&#34;)"""
KEY_END = rf"{QUOTE}\s*+:\s*+{QUOTE}?\d"
# Each begins with plain letters, for which the search is ten times as fast as for alternatives.
RANK_KEYS = (
    re.compile(rf"ank(?<=[rR]ank)(?:ing)?{KEY_END}"),
    re.compile(rf"osition{KEY_END}"),
    re.compile(rf"pos{KEY_END}"),
)
# Its ranks may be tied, and so make no run.
NUMBERED_ROW = re.compile(r"<(?i:tr)[\s>][^<]*+(?:<[^<>]*+>\s*+){1,6}+[^\d<]{0,2}+\d")
NUMBERED_LINE = re.compile(r"\n[ \t#]*+\d{1,4}+\W")
# Declared lists, and the seventh of other numerals.
OTHER_SIGNS = ('ItemList"', "⑦", "七", "VII")


def has_rank_column(html: str) -> bool:
    """Whether consecutive numbers stand alone in their elements, as a chart's do."""
    numbers = LONE_NUMBER.finditer(html)
    return _has_run(numbers, MIN_RANKS, 1, MIN_CHARS_IN_A_ROW, MAX_MARKUP_IN_A_ROW)


def may_be_numbered(html: str) -> bool:
    """Whether the page has a run of numbers, an ordered list, or ranks in a table or its data.

    It errs towards yes, since a no spares the page from being parsed at all.
    """
    opening = list(OPENING_NUMBER.finditer(html))
    kinds = ([found for found in opening if found["alone"]], MIN_LONE_RUN), (opening, MIN_RUN)
    lists = (items for names, items in ORDERED_LIST.findall(html) if not region_of_names(names))
    return (
        any(_has_run(*kind, step, MIN_CHARS_IN_A_NAME) for kind in kinds for step in (1, -1))
        or sum(len(LIST_ITEM.findall(items)) for items in lists) >= MIN_ENTRIES
        or len(NUMBERED_ROW.findall(html)) >= MIN_ENTRIES
        or ("<pre" in html and len(NUMBERED_LINE.findall(html)) >= MIN_ENTRIES)
        or has_ranks_in_data(html)
        or any(sign in html for sign in OTHER_SIGNS)
    )


def has_ranks_in_data(text: str) -> bool:
    """Whether several records in a page's or a script's JSON have a rank."""
    return any(len(key.findall(text)) >= MIN_ENTRIES for key in RANK_KEYS)


def _has_run(
    numbers: Iterable[re.Match[str]], needed: int, step: int, chars: int, markup: float = inf
) -> bool:
    """Whether so many numbers with one label count by this step, whatever stands between them.

    Each must follow the one before within `markup` characters, of which a reader sees `chars` or
    more: a pager or a calendar has next to nothing between its numbers.
    """
    runs: dict[tuple[str, int], tuple[int, int]] = {}  # by its last: a run's length, and its end
    for found in numbers:
        label, number, start = found["label"], int(found["number"]), found.start()
        length, end = runs.get((label, number - step), (0, 0))
        is_near = length and start - end < markup
        length = length + 1 if is_near and has_text(found.string[end : start + 1], chars) else 1
        if length >= needed:
            return True
        # The same number may come again as a figure in the row.
        former, former_end = runs.get((label, number), (0, 0))
        if length > former or length == 1 == former or start - former_end > markup:
            runs[label, number] = length, found.end("number")
    return False
