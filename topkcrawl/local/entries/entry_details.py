"""Reads an entry's time, place, speciality, floor, category and phone number.

A wrong detail is worse than none, so an unlabelled text is taken only if it is unambiguous.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from topkcrawl.extraction import languages
from topkcrawl.extraction.dates.days import is_only_a_date, names_a_day
from topkcrawl.extraction.dates.times import times_in
from topkcrawl.extraction.dates.timestamps import Span, read_timestamp, span_of
from topkcrawl.extraction.page.model import Line, Page
from topkcrawl.local.entries.entry import DETAILS, FoundEntry
from topkcrawl.local.entries.labelled_details import (
    ANY_LABEL,
    SEPARATOR,
    detail_named,
    labelled_details,
)
from topkcrawl.local.entries.lines import is_all_bold
from topkcrawl.local.entries.locality import Locality
from topkcrawl.local.entries.phones import phone_in, phone_of
from topkcrawl.local.entries.words import SITE_LINK

OF_KIND = {
    "event": ("time", "place", "phone"),
    "notice": ("time", "place", "phone"),  # of a meeting
    "doctor": ("speciality", "place", "phone"),
    "department": ("floor", "place", "phone"),
    "shop": ("floor", "category", "place", "phone"),
    "offer": ("floor", "phone"),
}
MAX_VALUE_CHARS = 120
MAX_NAME_CHARS = 60
MAX_SPECIALITY_WORDS = 6
MAX_FLOOR_CODE_CHARS = 12
LABEL_LEVEL = 7  # a bold line, below <h1>-<h6>
MEETING_STEP = ("00", "15", "30", "45")  # a notice's other times tell when it was posted
STOREY = languages.regex("entries.floors.storey")
FLOOR = re.compile(
    rf"(?:-?\d\d?(?:\.|st|nd|rd|th|e|er|ème|\.?[ºª°]|-?й)?"
    rf"|{languages.regex('entries.floors.ordinal')}) ?{STOREY}"
    rf"|{STOREY}:? (?:[-+lb]?\d\d?|[lu]?g|{languages.regex('entries.floors.number')})"
    rf"|{languages.regex('entries.floors.name')}",
    re.IGNORECASE,
)
BEFORE_A_FLOOR = re.compile(
    rf"^(?:{languages.regex('entries.floors.on')}|{languages.regex('entries.labels.place')}:) ",
    re.IGNORECASE,
)
VENUE, STREET_LAST, STREET_FIRST, STREET_JOINED = (
    f"(?i:{languages.regex(f'entries.places.{key}')})"
    for key in ("venue", "street_last", "street_first", "street_joined")
)
# Names begin with capitals, which tells "3 Mill Road" from "3 miles of road".
NAME = r"[A-ZÀ-Þ\d][\w'.&-]*"
PLACE = re.compile(
    rf"(?:{NAME} ){{0,5}}(?=[A-Z]){VENUE}(?: [A-Z]?\d*)?"
    rf"|\d{{1,5}} (?:{NAME} ){{1,4}}{STREET_LAST}\.?"
    rf"|(?:\d{{1,4}},? )?{STREET_FIRST}\.? (?:\w+ ){{0,2}}[A-ZА-Я][\w' -]+"
    rf"|[A-ZÄÖÜ][\w -]*{STREET_JOINED}\.? \d{{1,3}}\w?"
)
SPECIALITY, CATEGORY, JOINING, OTHER_TIME, UNKNOWN = (
    re.compile(rf"(?<!\w){languages.regex(f'entries.details.{name}')}(?!\w)", re.IGNORECASE)
    for name in ("speciality", "category", "joining", "other_time", "unknown")
)
INSTITUTION = re.compile(r"univers|college|school|hospital|institut|cent(?:er|re)|klinik", re.I)
PART = re.compile(r"\s*[|·•,;()]\s*|\s[-–—/]\s")


def marked_up_span(lines: Sequence[Line], locality: Locality) -> Span:
    """The dates and time that a record's microdata or <time> elements give."""
    nodes = (piece.closest("time") for line in lines for _, piece in line.pieces)
    stamps = dict.fromkeys(node.element.get("datetime") for node in nodes if node)
    moments = _microdata(lines) or list(filter(None, map(read_timestamp, stamps)))
    if not moments:
        return Span(None, None, None)
    return span_of(moments[0], moments[-1] if len(moments) > 1 else None, locality.zone)


def _microdata(lines: Sequence[Line]) -> list[date]:
    nodes = (node for line in lines[:1] for node in line.lead.lineage())
    scope = next(
        (n.element for n in nodes if n.element.get("itemtype", "").endswith("Event")), None
    )
    if scope is None:
        return []
    starts, ends = (scope.findall(f".//*[@itemprop='{name}']") for name in ("startDate", "endDate"))
    if len(starts) != 1:  # a festival that holds this event among others
        return []
    moments = [
        read_timestamp(one.get("content") or one.get("datetime")) for one in starts + ends[:1]
    ]
    return list(filter(None, moments)) if moments[0] else []


def with_details(
    entries: Sequence[FoundEntry],
    records: Sequence[Sequence[Line]],
    page: Page,
    language: str | None,
    locality: Locality,
) -> list[FoundEntry]:
    """Add each entry's details. `records` holds the lines of each entry."""
    inside = {line for lines in records for line in lines}
    headings = [line for line in page.lines if line not in inside and _level(line)]
    completed = []
    for entry, lines in zip(entries, records, strict=True):
        found: dict[str, str] = {}
        if lines and (wanted := OF_KIND.get(entry.kind)):
            above = _above(lines[0], headings)
            for name, text in _candidates(entry, lines, above, language, locality):
                if name in wanted and text:
                    found.setdefault(name, text)
        completed.append(replace(entry, details={n: found[n] for n in DETAILS if n in found}))
    return completed


def clean_detail(text: str) -> str | None:
    """Clean a detail's text. Returns None for a placeholder, a control or prose."""
    text = " ".join(text.split()).strip(" ,;:|–").removesuffix(" -")
    is_empty = not any(map(str.isalnum, text)) or UNKNOWN.fullmatch(text) or "://" in text
    return None if is_empty or len(text) > MAX_VALUE_CHARS or SITE_LINK.fullmatch(text) else text


def _candidates(
    entry: FoundEntry,
    lines: Sequence[Line],
    above: list[Line],
    language: str | None,
    locality: Locality,
) -> Iterator[tuple[str, str | None]]:
    """Yield possible (detail, text) pairs for an entry, the most reliable first."""
    for name, text in labelled_details(lines, entry.title):
        if name == "time":
            yield name, _one_time([text], language)
        elif name == "phone":
            yield name, phone_in(text)
        elif name == "floor":
            is_code = len(text) <= MAX_FLOOR_CODE_CHARS
            yield name, _floor([text]) or (clean_detail(text) if is_code else None)
        elif entry.kind in ("shop", "department") and (floor := _floor([text])):
            yield "floor", floor
        elif not (is_only_a_date(text) or names_a_day(text) or text.strip() == entry.title):
            yield name, clean_detail(text)
    texts = [line.text for line in lines if len(line.text) <= MAX_VALUE_CHARS]
    rest = [text.removeprefix(entry.title) for text in texts]
    suffixes = PART.split(entry.title)[1:]  # "Dr. Alder, Cardiologist"
    groups = [line.text.rstrip(":") for line in above if line.block.heading != 1]
    if entry.kind in ("event", "notice"):
        yield "time", _time(entry, lines, texts, language, locality)
        yield "place", _place(entry, rest) if entry.date else None
    yield "phone", phone_of(lines, locality.country)
    yield "floor", _floor(rest + suffixes) or _floor(groups)
    if entry.kind == "doctor":
        parts = (part for text in rest + suffixes for part in SEPARATOR.split(text))
        own = (_speciality(part) for part in parts if not ANY_LABEL.match(part))
        yield "speciality", next(filter(None, [*own, *map(_speciality, groups)]), None)
    if entry.kind == "shop":
        parts = (part for text in rest for part in PART.split(text))
        yield "category", next(filter(_is_category, parts), None)
        yield "category", next(filter(_is_category, groups), None)
    for name, text in labelled_details(above[:1], entry.title) if above else ():
        if name in ("place", "speciality", "category"):  # "Venue: Town Hall" above its events
            yield name, clean_detail(text)


def _time(
    entry: FoundEntry,
    lines: Sequence[Line],
    texts: list[str],
    language: str | None,
    locality: Locality,
) -> str | None:
    own = [text for text in texts if not OTHER_TIME.search(text)]
    shown = _one_time(own, language)
    if entry.kind == "notice":
        return shown if shown and entry.date and shown[3:5] in MEETING_STEP else None
    marked = marked_up_span(lines, locality).time if len(own) == len(texts) else None
    # Where the two differ, the page's offset is wrong more often than what people read there.
    return marked if marked and (not shown or marked.startswith(shown)) else shown


def _one_time(texts: list[str], language: str | None) -> str | None:
    times = sorted({time for text in texts for time in times_in(text, language)}, key=len)
    return times[-1] if times and all(times[-1].startswith(time) for time in times) else None


def _place(entry: FoundEntry, texts: list[str]) -> str | None:
    for text in (part for line in texts for part in SEPARATOR.split(line)):
        is_other = ":" in text or names_a_day(text) or times_in(text, None) or text in entry.title
        if not is_other and any(PLACE.fullmatch(part) for part in PART.split(text)[:2]):
            return (
                clean_detail(text)
                if text[:1] == text[:1].upper() and text[-1] not in "!?…"
                else None
            )
    return None


def _floor(texts: list[str]) -> str | None:
    parts = {
        BEFORE_A_FLOOR.sub("", part.strip(" .:–-")) for text in texts for part in PART.split(text)
    }
    floors = list(filter(FLOOR.fullmatch, parts))
    return floors[0] if len(floors) == 1 else None


def _speciality(text: str) -> str | None:
    parts = [part.strip(" :–—-") for part in PART.split(text) if SPECIALITY.search(part)]
    is_prose = text.endswith(".") or any(map(str.isdigit, "".join(parts)))
    is_long = any(part.count(" ") >= MAX_SPECIALITY_WORDS for part in parts)
    if is_prose or is_long or INSTITUTION.search(" ".join(parts)):
        return None
    return clean_detail(", ".join(parts))


def _is_category(text: str) -> bool:
    rest = JOINING.sub("", CATEGORY.sub("", text))
    is_named = CATEGORY.search(text) and not SITE_LINK.fullmatch(text) and not detail_named(text)
    return bool(is_named) and not any(map(str.isalnum, rest))


def _level(line: Line) -> int:
    """A line's level as a heading, where bold lines and captions count too. 0 for other lines."""
    if len(line.text) > MAX_NAME_CHARS or line.region:
        return 0
    cell = line.block.closest("td", "th")
    if cell and not cell.element.get("colspan") and not line.block.heading:
        return 0
    is_caption = cell or line.block.tag in ("caption", "summary", "legend")
    return line.block.heading or (LABEL_LEVEL if is_all_bold(line) or is_caption else 0)


def _above(line: Line, headings: list[Line]) -> list[Line]:
    """The headings of the groups that hold a line, nearest first."""
    level, found = LABEL_LEVEL + 1, []
    for heading in reversed(headings[: bisect_left(headings, line.index, key=lambda h: h.index)]):
        if _level(heading) < level:
            level = _level(heading)
            box = heading.block.closest("section", "details", "table", "article", "li")
            if not box or box.end > line.index:
                found.append(heading)
    return found
