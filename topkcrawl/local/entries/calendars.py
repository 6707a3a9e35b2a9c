"""Finds the iCalendar files that a page links to, and reads their coming events."""

import logging
import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from math import prod
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from topkcrawl.extraction.content.description import shortened
from topkcrawl.extraction.content.media import resolve
from topkcrawl.extraction.dates.timestamps import Span, span_of
from topkcrawl.extraction.page.document import Document
from topkcrawl.extraction.page.model import Page
from topkcrawl.local.entries.calendar_parts import BrokenCalendar, series_in
from topkcrawl.local.entries.entry import CANCELLED, MAX_TITLE_CHARS, FoundEntry
from topkcrawl.local.entries.entry_details import clean_detail
from topkcrawl.local.entries.locality import Locality
from topkcrawl.local.entries.schema_org import plain_text
from topkcrawl.urls import site_of, typed_url, web_url

logger = logging.getLogger(__name__)

WINDOW, RECURRENCE_WINDOW = timedelta(days=366), timedelta(days=60)
MAX_EVENTS, MAX_OF_A_SERIES = 500, 10
MAX_CALENDARS = 3  # a page with more has one for each event
MAX_SECONDS = 20
MAX_TIMES_A_DAY = 24
DAY = timedelta(days=1)
WEBCAL = re.compile(r"^webcals?:", re.IGNORECASE)
ADDRESS = re.compile(r"^webcals?:|\.ics(?:$|[?#])|[/?&=]i(?:cal|cs)(?:=1|/)?(?:$|&)", re.IGNORECASE)


def calendar_addresses(document: Document, page: Page) -> list[str]:
    """The calendars on the page's own host: those that it declares, else those that it links to."""
    found: dict[str, int] = {}
    scheme = urlsplit(page.url).scheme
    for link in document.root.iter("link", "a"):
        href = link.get("href", "").strip()
        if "text/calendar" not in link.get("type", "").lower() and not ADDRESS.search(href):
            continue
        url = web_url(resolve(page, WEBCAL.sub(f"{scheme}:", href)) or "")
        if url and site_of(url) == site_of(page.url):
            is_feed = link.tag == "link" or bool(WEBCAL.match(href))
            is_near = urlsplit(url).path.count("/") <= max(1, urlsplit(page.url).path.count("/"))
            found[url] = max(found.get(url, 0), 2 if is_feed else int(is_near))
    choices = ([url for url, rank in found.items() if rank >= least] for least in (2, 0, 1))
    return next((urls for urls in choices if 0 < len(urls) <= MAX_CALENDARS), [])


def without_webcal(address: str) -> str:
    """The web address that a webcal: one stands for."""
    if not WEBCAL.match(address):
        return address
    rest = WEBCAL.sub("", address).lstrip("/")
    return typed_url(rest) or f"https://{rest}"


def calendar_events(
    body: bytes, url: str, locality: Locality, today: date, *, with_cancelled: bool = False
) -> list[FoundEntry]:
    """The coming events, the soonest first. Skips a broken event. Raises BrokenCalendar."""
    deadline, found = monotonic() + MAX_SECONDS, []
    for series in series_in(body, locality.country):
        if monotonic() > deadline:
            raise BrokenCalendar("the calendar takes too long to read")
        try:
            found += _coming(series, Page(url, rendered=False), locality, today)
        except Exception as error:  # the libraries raise many kinds
            logger.debug("Skipping an event of %s: %r", url, error)
    events: dict[object, FoundEntry] = {}
    for entry in sorted(found, key=lambda entry: entry.kind == CANCELLED):  # it may be booked anew
        if with_cancelled or entry.kind != CANCELLED:
            events.setdefault(_start(entry), entry)
    return sorted(events.values(), key=_start)[:MAX_EVENTS]


def _coming(series: Any, page: Page, locality: Locality, today: date) -> list[FoundEntry]:
    """The coming occurrences of one event."""
    import recurring_ical_events

    if any(map(_is_too_frequent, series.subcomponents)):
        return []
    recurs = any("RRULE" in part for part in series.subcomponents)
    horizon = today + (RECURRENCE_WINDOW if recurs else WINDOW)
    # A day more on each side, since the event's zone may not be the area's.
    events = recurring_ical_events.of(series).between(today - DAY, horizon + 2 * DAY)
    entries = (entry for event in events for entry in _entry(event, page, locality))
    coming = (e for e in entries if e.date and e.date <= horizon and (e.ends or e.date) >= today)
    return sorted(coming, key=_start)[:MAX_OF_A_SERIES]


def _is_too_frequent(event: Any) -> bool:
    rules = event.get("RRULE", [])
    return any(
        {"SECONDLY", "MINUTELY", "HOURLY"} & set(rule.get("FREQ", ()))
        or prod(len(rule.get(by, [0])) for by in ("BYHOUR", "BYMINUTE", "BYSECOND"))
        > MAX_TIMES_A_DAY
        for rule in (rules if isinstance(rules, list) else [rules])
    )


def _entry(event: Any, page: Page, locality: Locality) -> Iterator[FoundEntry]:
    def text(name: str) -> str:
        value = event.get(name, "")
        return str(value[0] if isinstance(value, list) else value)

    title = " ".join(text("SUMMARY").split())[:MAX_TITLE_CHARS]
    if not title or text("CLASS").strip().upper() not in ("", "PUBLIC"):
        return
    is_all_day = text("X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE"
    span = _span(event.start, event.end, is_all_day, locality)
    details = {"time": span.time, "place": clean_detail(text("LOCATION"))}
    yield FoundEntry(
        CANCELLED if text("STATUS").strip().upper() == "CANCELLED" else "event",
        title,
        resolve(page, text("URL")),
        shortened(plain_text(text("DESCRIPTION"))),
        span.first,
        span.last or span.first,
        details={name: value for name, value in details.items() if value},
    )


def _span(start: date, end: date, is_all_day: bool, locality: Locality) -> Span:
    if is_all_day and isinstance(start, datetime) and isinstance(end, datetime):
        start, end = (start + DAY / 2).date(), (end + DAY / 2).date()  # the nearest midnights
    span = span_of(start, end, locality.zone)
    if span.first and not span.time and end != start:  # whole days end before their DTEND
        just_before = timedelta(seconds=1) if isinstance(end, datetime) else DAY
        span = span_of(start, end - just_before, locality.zone)
    return span


def _start(entry: FoundEntry) -> tuple[date, str, str]:
    return entry.date or date.max, entry.start_time, entry.title
