"""Finds a page's feed, and merges a feed's or calendar's items with the page's entries."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

from rapidfuzz import fuzz, utils

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.description import shortened
from topkcrawl.extraction.content.media import resolve
from topkcrawl.extraction.dates.timestamps import local_day, read_timestamp, span_of
from topkcrawl.extraction.page.document import Document
from topkcrawl.extraction.page.model import Page
from topkcrawl.local.entries.entry import CANCELLED, MAX_TITLE_CHARS, FoundEntry
from topkcrawl.local.entries.entry_details import clean_detail
from topkcrawl.local.entries.locality import ANYWHERE, Locality
from topkcrawl.local.entries.schema_org import plain_text

COMMENTS = re.compile(languages.regex("entries.comment"), re.IGNORECASE)
ZONED = re.compile(r":\d\d\s*(?:[+-]\d|GMT|UT|Z)")
FEED_TYPE = re.compile("rss|atom")
# A site's one news feed is linked from every page, but describes only those that share its items.
SHARED_WITH_PAGE = 0.3
SAME_TITLE = 95


def feed_address(document: Document, page: Page) -> str | None:
    """The feed on the page's own host. Of several, the one whose address is most like its own."""
    own = urlsplit(page.url)
    urls = [
        url
        for link in document.root.iter("link")
        if "alternate" in link.get("rel", "")
        and FEED_TYPE.search(link.get("type", ""))
        and not COMMENTS.search(link.get("href", "") + link.get("title", ""))
        and (url := resolve(page, link.get("href", "")))
        and urlsplit(url).netloc == own.netloc
    ]
    return max(urls, key=lambda url: urlsplit(url).path.startswith(own.path), default=None)


def with_feed(
    entries: list[FoundEntry], feed: Any, url: str, kind: str, locality: Locality = ANYWHERE
) -> list[FoundEntry]:
    """The page's entries, completed by a feed that describes it. Any other feed changes nothing.

    `feed` is as feedparser gives it. `kind` is the page's, for entries that only the feed has.
    """
    items = list(_items(feed, Page(url, rendered=False), kind, locality))
    matches = [next((item for item in items if entry.is_same(item)), None) for entry in entries]
    if not entries:
        return items if kind == "headline" else []
    if sum(map(bool, matches)) < max(1, SHARED_WITH_PAGE * min(len(entries), len(items))):
        return entries
    completed = [e.filled_from(m) if m else e for e, m in zip(entries, matches, strict=True)]
    return completed + [item for item in items if item not in matches and kind == "headline"]


def with_calendar(entries: list[FoundEntry], events: list[FoundEntry]) -> list[FoundEntry]:
    """The page's entries, completed by a calendar, and then the events that the page lacks."""
    completed, rest = [], list(events)
    for entry in entries:
        if event := same_event(entry, [event for event in rest if event.kind != CANCELLED]):
            rest.remove(event)
            entry = entry.filled_from(event)
        completed.append(entry)
    return completed + rest


def is_called_off(entry: FoundEntry, cancelled: Sequence[FoundEntry]) -> bool:
    """Whether a page's entry is one of a calendar's cancelled events, and not news about one."""
    fitting = [
        event
        for event in cancelled
        if entry.kind == "event" or entry.title.casefold() == event.title.casefold()
        if not entry.starts_apart_from(event)
        and (entry.ends or date.min) <= (event.ends or date.max)
    ]
    return same_event(entry, fitting) is not None


def same_event(entry: FoundEntry, events: list[FoundEntry]) -> FoundEntry | None:
    """The calendar event that this entry describes, perhaps with a fuller title or no date."""
    if entry.kind not in ("event", "notice", "headline"):
        return None
    near = [
        event
        for event in events
        if not (entry.date and event.date) or event.date <= entry.date <= (event.ends or event.date)
    ]
    near.sort(key=entry.starts_apart_from)
    title = utils.default_process(entry.title)
    for event in near:
        if title == utils.default_process(event.title):
            return event
    links = [event.url for event in near]
    for event in near:
        if entry.url and entry.url == event.url and links.count(entry.url) == 1:
            return event
    for event in near if entry.date else ():
        likeness = fuzz.token_set_ratio(title, utils.default_process(event.title))
        if likeness >= SAME_TITLE and not entry.starts_apart_from(event):
            return event
    return None


def _items(parsed: Any, place: Page, kind: str, locality: Locality) -> Iterator[FoundEntry]:
    if COMMENTS.match(parsed.feed.get("title", "")):
        return
    for item in parsed.entries:
        link = item.get("link", "")
        if not (title := plain_text(item.get("title"))) or "#comment" in link:
            continue
        # An event's item is dated when it was posted, not when it takes place.
        posted = item.get("published_parsed") or dict(item).get("updated_parsed")
        day = _posted(item, posted, locality) if kind in ("headline", "notice") else None
        # The event module of RSS does say when and where.
        start, end = (read_timestamp(item.get(name)) for name in ("ev_startdate", "ev_enddate"))
        first, last, time = span_of(start, end, locality.zone)
        details = {"time": time, "place": clean_detail(plain_text(item.get("ev_location")))}
        media = [*item.get("media_thumbnail", ()), *item.get("media_content", ())]
        media += [file for file in item.get("enclosures", ()) if "image" in file.get("type", "")]
        image = resolve(place, media[0].get("url") or media[0].get("href", "")) if media else None
        summary = shortened(plain_text(item.get("summary")))
        yield FoundEntry(
            "event" if first else kind,
            title[:MAX_TITLE_CHARS],
            resolve(place, link),
            summary,
            first or day,
            last,
            image,
            {name: text for name, text in details.items() if text},
        )


def _posted(item: Any, parsed: Any, locality: Locality) -> date | None:
    """The local day of an item. feedparser gives UTC even for a stamp that names no zone."""
    stamp = item.get("published") or dict(item).get("updated", "")
    if moment := read_timestamp(stamp):
        return local_day(moment, locality.zone)
    with suppress(ValueError, OverflowError):
        # It leaves a zone that it does not know, such as IST, out: the day is then as written.
        moment = parsedate_to_datetime(stamp.replace("-0000", "+0000"))
        own_name = locality.zone and locality.zone.tzname(moment.replace(tzinfo=None))
        is_own_zone = stamp.split()[-1] == own_name  # China has a CST too
        return moment.date() if is_own_zone else local_day(moment, locality.zone)
    if not parsed:
        return None
    day = date(*parsed[:3])
    utc = datetime(day.year, day.month, day.day, parsed[3], parsed[4], tzinfo=UTC)
    return local_day(utc, locality.zone) if ZONED.search(stamp) else day
