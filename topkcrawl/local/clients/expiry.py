"""Works out when an event or offer expires: after its last day, in its area's time zone."""

from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from topkcrawl.local.entries import FoundEntry

LAST_SECOND = time(23, 59, 59)
EARLIEST = date(1900, 1, 1)  # a page may give the year 1, which has no room for a time zone


def last_day(kind: str, first: date | None, last: date | None) -> date | None:
    return {"event": last or first, "offer": last}.get(kind)


def has_passed(entry: FoundEntry, today: date) -> bool:
    day = last_day(entry.kind, entry.date, entry.ends)
    return day is not None and day < today


def retirement(day: date | None, now: datetime, zone: ZoneInfo) -> datetime:
    """An entry's `retired_at`: the end of its last day if that has passed, else `now`."""
    if day is None or day >= now.astimezone(zone).date():
        return now
    return datetime.combine(max(day, EARLIEST), LAST_SECOND, zone)
