"""Finds the iCalendar files that a page links to, and reads their coming events."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from math import prod
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from w3lib.encoding import html_to_unicode

from topkcrawl.extraction.content.description import shortened
from topkcrawl.extraction.content.media import resolve
from topkcrawl.extraction.dates.timestamps import span_of
from topkcrawl.extraction.page.document import Document
from topkcrawl.extraction.page.model import Page
from topkcrawl.local.entries.entry import MAX_TITLE_CHARS, FoundEntry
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
START_BYTES = 1024
START = re.compile(r"\s*BEGIN:VCALENDAR", re.IGNORECASE)
END = re.compile(r"^END:VCALENDAR", re.IGNORECASE | re.MULTILINE)
FOLD = re.compile(rb"\r?\n[ \t]")
WEBCAL = re.compile(r"^webcals?:", re.IGNORECASE)
ADDRESS = re.compile(r"^webcals?:|\.ics(?:$|[?#])|[/?&=]i(?:cal|cs)(?:=1|/)?(?:$|&)", re.IGNORECASE)
UNSHOWN = ("CANCELLED", "PRIVATE", "CONFIDENTIAL")


class BrokenCalendar(ValueError):
    """The calendar cannot be read. The message tells the user why."""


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


def is_calendar(body: bytes) -> bool:
    """Whether the body is iCalendar. Checks the content, as servers often send the wrong type."""
    return bool(START.match(html_to_unicode(None, body[:START_BYTES])[1]))


def calendar_events(body: bytes, url: str, locality: Locality, today: date) -> list[FoundEntry]:
    """The coming events, the soonest first. Skips a broken event. Raises BrokenCalendar."""
    calendars, deadline = _parsed(body, url), monotonic() + MAX_SECONDS
    events: dict[tuple[str, date | None], FoundEntry] = {}
    for calendar in calendars:
        series = defaultdict(list)
        for at, event in enumerate(calendar.walk("VEVENT")):
            series[str(event.get("UID", at))].append(event)
        for parts in series.values():
            if monotonic() > deadline:
                raise BrokenCalendar("the calendar takes too long to read")
            try:
                entries = _series(calendar, parts, Page(url, rendered=False), locality, today)
            except Exception as error:  # the libraries raise many kinds
                logger.debug("Skipping an event of %s: %r", url, error)
                continue
            for entry in entries:
                events.setdefault((entry.title, entry.date), entry)
    return sorted(events.values(), key=_start)[:MAX_EVENTS]


def _parsed(body: bytes, url: str) -> Sequence[Any]:
    from icalendar import Calendar

    if not is_calendar(body):
        raise BrokenCalendar("the address gives no calendar")
    # Lines are unfolded first, since a fold may split a character's bytes.
    text = html_to_unicode(None, FOLD.sub(b"", body), url=url)[1].strip()
    ends = list(END.finditer(text))
    if not ends:
        raise BrokenCalendar("the calendar is cut short")
    try:
        # With a line break, so that the text is never taken for a file's name.
        calendars = Calendar.from_ical(text[: ends[-1].end()] + "\r\n", multiple=True)
    except Exception as error:
        raise BrokenCalendar("the calendar is broken") from error
    if not calendars:
        raise BrokenCalendar("the calendar is broken")
    return calendars


def _series(
    calendar: Any, parts: list[Any], page: Page, locality: Locality, today: date
) -> list[FoundEntry]:
    """The coming occurrences of one event. `parts` are the event and the changes to its repeats."""
    import recurring_ical_events

    if any(map(_is_too_frequent, parts)):
        return []
    own = calendar.copy()  # with its zone, and without its events
    own.subcomponents = parts
    recurs = any("RRULE" in part for part in parts)
    horizon = today + (RECURRENCE_WINDOW if recurs else WINDOW)
    # A day more on each side, since the event's zone may not be the area's.
    events = recurring_ical_events.of(own).between(today - DAY, horizon + 2 * DAY)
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
    if not title or text("STATUS").upper() in UNSHOWN or text("CLASS").upper() in UNSHOWN:
        return
    start, end = event.start, event.end
    span = span_of(start, end, locality.zone)
    if span.first and not span.time and end != start:  # whole days end before their DTEND
        just_before = timedelta(seconds=1) if isinstance(end, datetime) else DAY
        span = span_of(start, end - just_before, locality.zone)
    details = {"time": span.time, "place": clean_detail(text("LOCATION"))}
    yield FoundEntry(
        "event",
        title,
        resolve(page, text("URL")),
        shortened(plain_text(text("DESCRIPTION"))),
        span.first,
        span.last or span.first,
        details={name: value for name, value in details.items() if value},
    )


def _start(entry: FoundEntry) -> tuple[date, str, str]:
    return entry.date or date.max, entry.details.get("time", ""), entry.title
