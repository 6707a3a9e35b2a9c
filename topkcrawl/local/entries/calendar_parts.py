"""Parses iCalendar one part at a time, so that a faulty line, zone or event costs only itself."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from w3lib.encoding import html_to_unicode

logger = logging.getLogger(__name__)

LINES = re.IGNORECASE | re.MULTILINE | re.DOTALL
START_BYTES = 1024
START = re.compile(r"\s*BEGIN:VCALENDAR", re.IGNORECASE)
END = re.compile(r"^END:VCALENDAR", LINES)
FOLD = re.compile(rb"\r?\n[ \t]")
# A part whose own end is missing ends where the next begins.
PART = r"^BEGIN:{0}\b(.*?)(?=^END:{0}|^BEGIN:(?:VEVENT|VTIMEZONE)|\Z)"
ALARM = re.compile(r"^BEGIN:VALARM.*?(?:^END:VALARM|\Z)", LINES)
ZONE_IN_USE = re.compile(r'(?<=;TZID=")[^"\r\n]+|(?<=;TZID=)[^";:\r\n]+', re.IGNORECASE)
WORLD_ZONE = re.compile(r"[\w/+-]+/[\w+-]+")
OWN = "Own "  # before a zone's name, so that "GMT" means what this calendar says that it does


class BrokenCalendar(ValueError):
    """The calendar cannot be read. The message tells the user why."""


def is_calendar(body: bytes) -> bool:
    """Whether the body is iCalendar. Checks the content, as servers often send the wrong type."""
    return bool(START.match(html_to_unicode(None, body[:START_BYTES])[1]))


def series_in(body: bytes, country: str | None) -> Iterator[Any]:
    """A calendar for each event, with the changes to its repeats. Raises BrokenCalendar."""
    from icalendar import Calendar
    from icalendar.timezone import tzp

    if not is_calendar(body):
        raise BrokenCalendar("the address gives no calendar")
    *calendars, _ = END.split(_decoded(body, country))
    if not calendars:
        raise BrokenCalendar("the calendar is cut short")
    for text in calendars:
        tzp.use_default()  # forgets other calendars' zones, which it keeps by name
        zone = _value("X-WR-TIMEZONE", text)
        header: dict[str, str] = {"X-WR-TIMEZONE": zone} if zone and tzp.timezone(zone) else {}
        events = list(_events(_with_own_zones(text)))
        for parts in _grouped(events):
            series = Calendar(header)
            series.subcomponents = parts
            yield series


def _decoded(body: bytes, country: str | None) -> str:
    """The text. A few letters cannot tell one old encoding from another, so the country does."""
    # Lines are unfolded first, since a fold may split a character's bytes.
    body, like_its_sites = FOLD.sub(b"", body), f"https://example.{(country or 'us').lower()}"
    return html_to_unicode(None, body, url=like_its_sites)[1]


def _value(name: str, text: str) -> str:
    found = re.search(rf"^{name}(?:;[^:\r\n]*)?:([^\r\n]*)", text, LINES)
    return found[1].strip() if found else ""


def _parsed(kind: str, lines: str) -> Any:
    from icalendar import Component

    try:
        return Component.from_ical(f"BEGIN:{kind}{lines}\r\nEND:{kind}\r\n")
    except Exception as error:  # the library raises many kinds
        logger.debug("Skipping a %s: %r", kind, error)
        return None


def _with_own_zones(text: str) -> str:
    """Has the library learn the calendar's zones. A name such as Europe/Paris needs no lesson."""
    own = set()
    for lines in re.findall(PART.format("VTIMEZONE"), text, LINES):
        name = _value("TZID", lines)
        renamed = re.sub(r"^TZID:\s*", f"TZID:{OWN}", lines, flags=LINES)
        if not WORLD_ZONE.fullmatch(name) and _parsed("VTIMEZONE", renamed):
            own.add(name.replace("\\", ""))
    return ZONE_IN_USE.sub(lambda name: OWN * (name[0] in own) + name[0], text)


def _events(text: str) -> Iterator[Any]:
    is_cancellation = _value("METHOD", text).upper() == "CANCEL"
    for lines in re.findall(PART.format("VEVENT"), text, LINES):
        if not (event := _parsed("VEVENT", ALARM.sub("", lines))):
            continue
        if is_cancellation:
            event["STATUS"] = "CANCELLED"
        if "RECURRENCE-ID" in event:  # a change may say only what is different
            event.setdefault("DTSTART", event["RECURRENCE-ID"])
        if not {"DTSTART", "RECURRENCE-ID"} & {name for name, _ in event.errors}:
            yield event


def _grouped(events: list[Any]) -> Iterator[list[Any]]:
    """Each event with its changes. Some sites give all their events one UID."""
    originals: dict[str, list[Any]] = defaultdict(list)
    changes: dict[str, list[Any]] = defaultdict(list)
    for at, event in enumerate(events):
        (changes if "RECURRENCE-ID" in event else originals)[str(event.get("UID", at))] += [event]
    for uid, sharers in originals.items():
        for event in _latest(sharers):
            may_have_changes = "RRULE" in event or "RDATE" in event or len(sharers) == 1
            own = changes.pop(uid, []) if may_have_changes else []
            for change in own:
                for name in event.keys() & {"SUMMARY", "CLASS"}:
                    change.setdefault(name, event[name])
            yield [event, *own]
    yield from changes.values()


def _latest(sharers: list[Any]) -> list[Any]:
    """Leaves out an event if a later revision has its title or its start."""

    def revision(event: Any) -> int:
        return number if isinstance(number := event.get("SEQUENCE"), int) else 0

    def keys(event: Any) -> list[str]:
        return [repr(event.get("SUMMARY")), repr(event.get("DTSTART"))]

    highest = {key: revision(e) for e in sorted(sharers, key=revision) for key in keys(e)}
    return [e for e in sharers if all(highest[key] == revision(e) for key in keys(e))]
