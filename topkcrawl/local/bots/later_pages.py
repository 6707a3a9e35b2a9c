"""Reads the later pages of a listing. Their entries count as those of its first page."""

import logging
from collections.abc import Awaitable, Callable
from statistics import mode

from topkcrawl.local.bots.fetching import Unreadable
from topkcrawl.local.bots.middlewares import TOO_SLOW
from topkcrawl.local.clients.problems import GONE
from topkcrawl.local.clients.results import TOO_MANY, PageResult
from topkcrawl.local.entries import FoundEntry, ListingPage
from topkcrawl.local.entries.entry import CANCELLED, MAX_ENTRIES
from topkcrawl.local.entries.feeds import same_event
from topkcrawl.urls import list_id

logger = logging.getLogger(__name__)

# With the first. News and notices go back for years, and only the newest matter.
MAX_PAGES = {"headline": 3, "notice": 3, "event": 10, "offer": 10}
MAX_DIRECTORY_PAGES = 40
MAX_REPEATS = 2  # letters in a row with nothing new: the first page showed them all


async def read_later_pages(
    result: PageResult, first: ListingPage, read: Callable[[str], Awaitable[ListingPage]]
) -> None:
    """Add the later pages' entries to `result`, which stays valid if time runs out midway."""
    kind = mode([entry.kind for entry in first.entries] or [first.kind])
    limit = MAX_PAGES.get(kind, MAX_DIRECTORY_PAGES)
    letters = [] if kind in MAX_PAGES else first.letters
    pending = [first.next_page, *letters] if first.next_page and first.entries else list(letters)
    asked = {list_id(result.url), list_id(result.reached)}
    known, pages, repeats = set(map(_key, result.entries)), 1, 0
    failure = ""
    while pending and pages < limit and repeats < MAX_REPEATS and len(known) < MAX_ENTRIES:
        if list_id(url := pending.pop(0)) in asked:
            continue
        asked.add(list_id(url))
        pages += 1
        result.later_problem = failure or f"{url}: {TOO_SLOW}"
        try:
            listing = await read(url)
        except Exception as error:
            logger.info("Reading %s without %s: %r", result.url, url, error)
            why = str(error) if isinstance(error, Unreadable) else "the page could not be read"
            result.has_blank_page = True
            failure = failure or ("" if why in GONE else f"{url}: {why}")
            continue
        if new := [entry for entry in listing.entries if _key(entry) not in known]:
            known.update(map(_key, new))
            _add(result, new, url)
            pending[:0] = filter(None, [listing.next_page])
            repeats = 0
        elif listing.entries and url in letters:
            repeats += 1
        else:
            result.has_blank_page = True
    result.later_problem = failure
    if kind not in MAX_PAGES and repeats < MAX_REPEATS and set(map(list_id, pending)) - asked:
        result.cut_short = TOO_MANY if pages < limit else f"only its first {limit} pages are read"


def _key(entry: FoundEntry) -> object:
    return entry.title.casefold(), entry.url and list_id(entry.url), entry.date


def _add(result: PageResult, entries: list[FoundEntry], url: str) -> None:
    """Add a later page's entries, merging in those that only a feed or calendar had so far."""
    for entry in entries:
        events = [item for item in result.feed_entries if item.kind == "event"]
        others = (item for item in result.feed_entries if item.kind not in ("event", CANCELLED))
        item = same_event(entry, events) or next(filter(entry.is_same, others), None)
        if item:
            result.feed_entries.remove(item)
        result.entries.append(entry.filled_from(item) if item else entry)
        result.origins[entry.title] = url
