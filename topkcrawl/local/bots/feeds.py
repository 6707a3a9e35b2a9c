"""Reads a client's feeds and calendars: those given as its URLs, and those that its pages name."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Container
from dataclasses import replace

from scrapy.http import Response

from topkcrawl.local.bots.fetching import Unreadable
from topkcrawl.local.clients.results import PageResult
from topkcrawl.local.entries import FoundEntry, ListingPage, with_feed
from topkcrawl.local.entries.calendars import BrokenCalendar, calendar_events, is_calendar
from topkcrawl.local.entries.feeds import same_event, with_calendar
from topkcrawl.local.entries.locality import Locality
from topkcrawl.sources.listings import listed_pages, parse_feed

logger = logging.getLogger(__name__)


def read_as_feed(response: Response, locality: Locality) -> ListingPage | None:
    """The entries of a feed or calendar, or None if the response is neither."""
    if is_calendar(response.body):
        return ListingPage("event", _events(response, locality))
    if not listed_pages(response):
        return None
    items = with_feed([], parse_feed(response), response.url, "headline", locality)
    return ListingPage("headline", items) if items else None


async def add_feeds(
    result: PageResult,
    listing: ListingPage,
    fetch: Callable[[str], Awaitable[Response]],
    locality: Locality,
) -> None:
    def from_feed(response: Response, entries: list[FoundEntry]) -> list[FoundEntry]:
        if not listed_pages(response):
            raise Unreadable("it has no items")
        return with_feed(entries, parse_feed(response), response.url, listing.kind, locality)

    def from_calendar(response: Response, entries: list[FoundEntry]) -> list[FoundEntry]:
        return with_calendar(entries, _events(response, locality))

    feeds = [(listing.feed, from_feed)] if listing.feed else []
    has_failed, own = False, len(result.entries)
    for url, add in [*feeds, *((url, from_calendar) for url in listing.calendars)]:
        try:
            response = await fetch(url)
            entries = await asyncio.to_thread(add, response, result.entries + result.feed_entries)
        except Exception as error:
            logger.info("ListingPage %s without %s: %r", result.url, url, error)
            has_failed = True
        else:
            result.entries, result.feed_entries = entries[:own], entries[own:]
    result.feed_failed = has_failed


def with_page_titles(results: list[PageResult], calendars: Container[str]) -> None:
    """Give each calendar event the title and link that a page shows for it, so they merge."""
    shown = [e for r in results if r.url not in calendars for e in r.entries if e.date]
    for result in results:
        entries = result.entries if result.url in calendars else result.feed_entries
        events = [entry for entry in entries if entry.kind == "event"]
        for entry in shown if events else ():
            if (event := same_event(entry, events)) and entry not in result.entries:
                events.remove(event)
                named = replace(event, title=entry.title, url=entry.url or event.url)
                entries[entries.index(event)] = replace(named, date=entry.date)


def _events(response: Response, locality: Locality) -> list[FoundEntry]:
    try:
        return calendar_events(response.body, response.url, locality, locality.today())
    except BrokenCalendar as why:
        raise Unreadable(str(why)) from why
