"""Recognise top-k pages, and turn each into a ranked list and a table of attributes."""

from collections.abc import Iterable
from contextlib import suppress

from topkcrawl.records import Cell, Column, Item, RankedList

__all__ = ["Cell", "Column", "Item", "RankedList", "extract"]


def extract(
    html: str, url: str = "", *, min_confidence: float | None = None, like: Iterable[str] = ()
) -> RankedList | None:
    """The list that a page announces, or None. Nothing is fetched or rendered.

    `url` is the page's address, against which its links are resolved. With `like`, the names of
    some items, it is the list that holds them, whatever the title, confidence or completeness.
    """
    # Imported here so that commands that extract nothing start without numpy.
    from topkcrawl.extraction import Extraction, NoList, Options, without_collector
    from topkcrawl.page.source import Source
    from topkcrawl.rules.rule import rule_like

    if not isinstance(html, str):
        raise TypeError(f"html must be str, not {type(html).__name__}: decode it first")
    names = [like] if isinstance(like, str) else list(like or ())
    rules = (rule_like(names),) if names else ()
    options = (
        Options(rules=rules) if min_confidence is None else Options(min_confidence, rules=rules)
    )
    with without_collector(), suppress(NoList):
        return Extraction(Source(url, html), options).run()
    return None
