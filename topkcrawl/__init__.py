"""Recognise top-k pages, and turn each into a ranked list and a table of attributes."""

import warnings
from collections.abc import Iterable
from contextlib import suppress

from topkcrawl.api.errors import FetchError, StoreError
from topkcrawl.api.fetching import fetch, rules_like
from topkcrawl.api.store import SavedList, Store, open_store
from topkcrawl.records import Cell, Column, Item, RankedList
from topkcrawl.urls import typed_url

__all__ = [
    "Cell",
    "Column",
    "FetchError",
    "Item",
    "RankedList",
    "SavedList",
    "Store",
    "StoreError",
    "extract",
    "fetch",
    "open_store",
]


def extract(
    html: str,
    url: str = "",
    *,
    min_confidence: float | None = None,
    like: Iterable[str] = (),
    partial: bool = False,
) -> RankedList | None:
    """The list that a page announces, or None. Nothing is fetched or rendered: see `fetch`.

    `url` is the page's address, against which its links are resolved. With `like`, the names of
    some items, it is the list that holds them, whatever the title, confidence or completeness.
    With `partial`, a part of a list is given too, as not complete.
    """
    # Imported here so that commands that extract nothing start without numpy.
    from topkcrawl.config import DEFAULT_MIN_CONFIDENCE
    from topkcrawl.errors import NoList
    from topkcrawl.extraction.options import Options
    from topkcrawl.extraction.steps import extract_list
    from topkcrawl.items import Source

    if not isinstance(html, str):
        raise TypeError(f"html must be str, not {type(html).__name__}: decode it first")
    if _is_address(html):
        advice = "extract() takes a page's HTML, and this is an address: use topkcrawl.fetch(url)"
        warnings.warn(advice, stacklevel=2)
        return None
    least = DEFAULT_MIN_CONFIDENCE if min_confidence is None else min_confidence
    options = Options(least, partial=partial, rules=rules_like(like))
    with suppress(NoList):
        return extract_list(Source(url, html), options)
    return None


def _is_address(text: str) -> bool:
    return "<" not in text and len(text.split(maxsplit=1)) == 1 and bool(typed_url(text.strip()))
