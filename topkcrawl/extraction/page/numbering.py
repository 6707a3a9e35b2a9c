"""Looks in raw HTML for any numbering, without which a page with no list title has no list.

It errs towards yes, since a no spares the page from being parsed at all.
"""

import re
from collections.abc import Iterable

MIN_ENTRIES = 5
# A ranking needs five lone numbers or ten before names, but may have gaps and typos.
MIN_LONE_RUN, MIN_RUN = 4, 7

# A number near the start of an element's text. The second group is set if it ends the text too,
# unless that is a link's, as in a pager.
OPENING_NUMBER = re.compile(
    r">(?=[^<])\s*+(?:[^<>\d&]{1,30}+|&#?\w{1,8}+;){0,3}+(\d{1,4}+)(?!\d)"
    r"([^\w<]{0,3}+\s*+<(?!/a>))?"
)
ORDERED_LIST = re.compile(r"<(?i:ol)[\s>](.*?)(?:</(?i:ol)|\Z)", re.DOTALL)
LIST_ITEM = re.compile(r"<(?i:li)[\s>]")
KEY_END = r"""(?:\\*"|&quot;|&#34;) ?:"""
# Each begins with plain letters, for which the search is ten times as fast as for alternatives.
ENTRIES = (
    re.compile(r"<(?i:tr)[\s>]"),
    re.compile(rf"ank(?<=[rR]ank)(?:ing)?{KEY_END}"),
    re.compile(rf"osition{KEY_END}"),
    re.compile(rf"pos{KEY_END}"),
)
# Declared lists, lines without elements, and the seventh of other numerals.
OTHER_SIGNS = ('ItemList"', "<pre", "⑦", "七", "VII")


def may_be_numbered(html: str) -> bool:
    """Whether the page has a run of numbers, an ordered list, a table, or ranks in its data."""
    found = OPENING_NUMBER.findall(html)
    return (
        _has_run((int(number) for number, is_lone in found if is_lone), MIN_LONE_RUN)
        or _has_run((int(number) for number, _ in found), MIN_RUN)
        or len(LIST_ITEM.findall("".join(ORDERED_LIST.findall(html)))) >= MIN_ENTRIES
        or any(len(entry.findall(html)) >= MIN_ENTRIES for entry in ENTRIES)
        or any(sign in html for sign in OTHER_SIGNS)
    )


def _has_run(numbers: Iterable[int], length: int) -> bool:
    """Whether so many count up or down, whatever stands between them."""
    rising: dict[int, int] = {}  # by its last number: the length of a run
    falling: dict[int, int] = {}
    for number in numbers:
        rising[number] = rising.get(number - 1, 0) + 1
        falling[number] = falling.get(number + 1, 0) + 1
        if max(rising[number], falling[number]) >= length:
            return True
    return False
