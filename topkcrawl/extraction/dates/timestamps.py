"""Reads ISO 8601 timestamps, and converts them to local days and times."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from topkcrawl.extraction.dates.times import format_times

STAMP = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?:[T ](\d\d?:\d\d.*))?", re.IGNORECASE)
LAST_MINUTE = time(23, 59)


class Span(NamedTuple):
    first: date | None
    last: date | None
    time: str | None


def read_timestamp(stamp: object) -> date | None:
    """The ISO 8601 day, or a datetime if it has a time. Leading zeros may be missing."""
    if not isinstance(stamp, str) or not (found := STAMP.match(stamp.strip())):
        return None
    try:
        day = date(*map(int, found.group(1, 2, 3)))
    except ValueError:
        return None
    clock = re.sub(r"(?<![\d:.])(\d:)", r"0\1", (found[4] or "").upper().replace(" ", ""))
    with suppress(ValueError):
        return datetime.combine(day, time.fromisoformat(re.sub("(?:UTC|GMT)$", "Z", clock)))
    return day


def local_day(moment: date | None, zone: tzinfo | None) -> date | None:
    moment = _local(moment, zone)
    return moment.date() if isinstance(moment, datetime) else moment


def span_of(start: date | None, end: date | None, zone: tzinfo | None) -> Span:
    """The local first day, last day and time of an event. An end before the start is ignored."""
    # An end at midnight closes the day before.
    start, end = _local(start, zone), _local(end, zone)
    first, last = local_day(start, None), local_day(end, None)
    if first and last and last < first:
        end = last = None
    if not isinstance(start, datetime):
        return Span(first, last, None)
    # Templates write whole days as midnight to midnight, and mean the last day too.
    ends_by_noon = isinstance(end, datetime) and start < end < start + timedelta(hours=12)
    if start.time() == time() and not ends_by_noon:
        return Span(first, last, None)
    until = None
    if isinstance(end, datetime) and end > start:
        last = (end - timedelta(seconds=1)).date()
        is_within_a_day = end - start < timedelta(days=1) and end.time() < LAST_MINUTE
        until = end.time() if is_within_a_day else None
    return Span(first, last, format_times(start.time(), until))


def _local(moment: date | None, zone: tzinfo | None) -> date | None:
    if not isinstance(moment, datetime):
        return moment
    try:
        return (moment.astimezone(zone) if moment.tzinfo and zone else moment).replace(tzinfo=None)
    except (OverflowError, ValueError):
        return None
