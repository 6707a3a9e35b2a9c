"""Reads a client's feeds and calendars: those given as its URLs, and those that its pages name."""

import logging
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace

from scrapy.http import Response

from topkcrawl.local.bots.fetching import Fetcher, Unreadable
from topkcrawl.local.clients.results import PageResult
from topkcrawl.local.entries import FoundEntry, ListingPage, with_feed
from topkcrawl.local.entries.calendar_parts import BrokenCalendar, is_calendar
from topkcrawl.local.entries.calendars import calendar_events
from topkcrawl.local.entries.feeds import same_event, with_calendar
from topkcrawl.local.entries.locality import Locality
from topkcrawl.sources.listings import is_feed, listed_pages, parse_feed
from topkcrawl.urls import site_of

logger = logging.getLogger(__name__)

Entries = list[FoundEntry]


async def read_as_feed(
    response: Response, fetcher: Fetcher, locality: Locality
) -> ListingPage | None:
    """The entries of a feed or calendar, or None if the response is neither."""
    if is_calendar(response.body):
        events = await fetcher.in_worker(_events, _bare(response), locality)
        return ListingPage("event", events)
    if is_feed(response):
        with suppress(Unreadable):
            items = await fetcher.in_worker(_with_items, _bare(response), [], "headline", locality)
            return ListingPage("headline", items) if items else None
    return None


async def add_feeds(
    result: PageResult, listing: ListingPage, fetcher: Fetcher, locality: Locality
) -> None:
    """Merges the feed and the calendars that a page names into its result."""
    has_failed, own = False, len(result.entries)
    feeds = [(listing.feed, _with_items)] if listing.feed else []
    for url, merge in [*feeds, *((url, _with_events) for url in listing.calendars)]:
        try:
            response = _bare(await fetcher.fetch(url, site_of(result.reached)))
            known = result.entries + result.feed_entries
            entries = await fetcher.in_worker(merge, response, known, listing.kind, locality)
        except Exception as error:
            logger.info("Reading %s without %s: %r", result.url, url, error)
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


def _bare(response: Response) -> Response:
    """Without its request and its certificate, so that it can be sent to a worker."""
    return Response(response.url, headers=response.headers, body=response.body)


def _with_items(feed: Response, entries: Entries, kind: str, locality: Locality) -> Entries:
    if not listed_pages(feed):
        raise Unreadable("it has no items")
    return with_feed(entries, parse_feed(feed), feed.url, kind, locality)


def _with_events(calendar: Response, entries: Entries, kind: str, locality: Locality) -> Entries:
    return with_calendar(entries, _events(calendar, locality))


def _events(response: Response, locality: Locality) -> Entries:
    try:
        return calendar_events(
            response.body, response.url, locality, locality.today(), with_cancelled=True
        )
    except BrokenCalendar as why:
        raise Unreadable(str(why)) from why
