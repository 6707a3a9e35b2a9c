"""Turns a list's pages in the browser, where a pager or tabs swap its rows by script."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from time import monotonic

from topkcrawl.crawl.workers.extractor import Extractor
from topkcrawl.crawl.workers.steps import ParsedPage, View
from topkcrawl.extraction.page.limits import MAX_CHARACTERS
from topkcrawl.extraction.page.paging.controls import Control
from topkcrawl.items import Source

MAX_SHARED_NAMES = 0.5  # a pinned row, or a chart that moves between two clicks, repeats a few


async def turn_pages(
    first: Source,
    press: Callable[[Control], Awaitable[str]],
    extractor: Extractor,
    *,
    max_pages: int,
    deadline: float,
) -> Source:
    """The source with each later view of its list as a continuation.

    `press` returns the page's HTML after a click, or "" if there is none to be had.
    """
    view = start = await extractor.run(ParsedPage.view, first, 1)
    pages, names, turns = [first], set(view.names), 1
    while view.next_control and len(names) != start.k and turns < max_pages:
        is_too_large = sum(len(page.html) for page in pages) > MAX_CHARACTERS / 2
        if is_too_large or monotonic() > deadline or not (html := await press(view.next_control)):
            break
        page, turns = replace(first, html=html), turns + 1
        after = await extractor.run(ParsedPage.view, page, turns)
        if turns > 2 and after.shown == start.shown != view.shown:
            view = view._replace(next_control=None)  # the pager has gone round
        elif not _goes_on(view, after):
            break
        elif not set(view.names) <= set(after.names):
            pages, view = [*pages, page], after
        else:  # the earlier rows are still on the page, perhaps hidden
            pages[-1], view = page if len(after.names) > len(view.names) else pages[-1], after
        names.update(view.names)
    if turns == 1:
        return first
    has_rest = view.next_control is not None
    return replace(pages[0], continuations=pages[1:], is_turned=True, has_unread_rest=has_rest)


def _goes_on(before: View, after: View) -> bool:
    """Whether new rows of the same ranking are shown. Ranks that start again are another one."""
    seen = set(before.shown)
    new = [name for name in after.shown if name not in seen]
    if seen <= set(after.shown):
        return bool(new)
    is_renumbered = len(set(before.ranks) & set(after.ranks)) > 1  # one tie may span two pages
    return len(new) > MAX_SHARED_NAMES * len(after.shown) and not is_renumbered
