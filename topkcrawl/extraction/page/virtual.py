"""Recognises a virtual list, which holds only the rows that are scrolled into view."""

import re
from collections.abc import Sequence
from itertools import islice

from lxml.etree import _Element

MAX_LEVELS = 6
HEADER_ROWS = 3
HEIGHT = re.compile(r"(?<![\w-])height\s*:\s*(\d{1,9})")
OFFSET = re.compile(r"(?:(?<![\w-])top\s*:|translateY\(|translate(?:3d)?\([^,]*,)\s*(\d{1,9})")


def lacks_rows(items: Sequence[_Element]) -> bool:
    """Whether the list states more rows than these, or keeps room for more below them."""
    first, last = (_offset(item) for item in (items[0], items[-1]))
    step = (last - first) / max(len(items) - 1, 1)
    for element in _lineage(items[-1]):
        stated = element.get("aria-rowcount") or element.get("aria-setsize") or ""
        if stated.isdecimal() and int(stated[:9]) > len(items) + HEADER_ROWS:
            return True
        height = HEIGHT.search(element.get("style", ""))
        if height and step > 0 and int(height[1]) > last + 3 * step:
            return True
    return False


def _lineage(element: _Element) -> list[_Element]:
    return [element, *islice(element.iterancestors(), MAX_LEVELS)]


def _offset(item: _Element) -> int:
    offsets = (OFFSET.search(element.get("style", "")) for element in _lineage(item))
    return next((int(found[1]) for found in offsets if found), 0)
