"""Finds the days that a line of text names."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from topkcrawl.extraction import languages
from topkcrawl.extraction.dates.parse import MONTHS, month_number, read_date
from topkcrawl.extraction.dates.years import RECENT, YEAR_IN_TEXT
from topkcrawl.extraction.patterns import lazy_pattern

MAX_YEAR_LABEL_WORDS = 3
MAX_STRAY_LETTERS = 2  # "at", "um"
WEEKDAY = lazy_pattern(rf"(?<![^\W_]){languages.regex('dates.weekday')}(?![^\W_])", re.IGNORECASE)
MONTH = rf"(?<!\w)(?:{'|'.join(MONTHS)})(?!\w)"
DAY = r"(?<![\d:$€£])[0-3]?\d(?:st|nd|rd|th|er|\.)?(?![\d:%])"
RANGE = rf"\s?(?:[-–—]|{languages.regex('dates.day_to')})\s?"
WORDED = lazy_pattern(
    rf"(?:(?:(?P<from>{DAY}){RANGE})?(?P<day>{DAY})\s(?:de |of )?(?P<month>{MONTH})"
    rf"|(?P<month_first>{MONTH})\.?\s(?P<day_after>{DAY})"
    rf"(?:{RANGE}(?P<to>{DAY})(?!\s?(?:{MONTH}|[ap]\.?m)))?)"
    rf"(?:\.?,?\s(?:de )?(?P<year>{RECENT}))?",
    re.IGNORECASE,
)
NUMERIC = lazy_pattern(
    r"(?<!\d)(?:(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})(?!\d)|\d{4}年\d\d?月\d\d?日)"
)
# "12.–14.03.2027", "28.12. – 03.01.2027"
NUMERIC_START = lazy_pattern(
    rf"(?<![\d.:])(\d\d?)\.(?:(\d\d?)\.?)?{RANGE}(\d\d?)\.(\d\d?)\.(\d{{4}})(?!\d)"
)
UNTIL = lazy_pattern(rf"\b{languages.regex('dates.until')}\b", re.IGNORECASE)
CLOCK = lazy_pattern(r"\d\d?(?:[:.]\d\d)?\s?(?:[ap]\.?m\b\.?|uhr)|\d\d?:\d\d", re.IGNORECASE)
ANY_MONTH = lazy_pattern(MONTH, re.IGNORECASE)


def days_in(text: str, language: str | None, near: date, year: int | None = None) -> list[date]:
    """The days in the text. A missing year is the next one stated, or `year`, or nearest `near`."""
    days = []
    for found in NUMERIC.finditer(text):
        if iso := read_date(found[0], language):
            days.append(date.fromisoformat(iso))
    for found in NUMERIC_START.finditer(text):
        with suppress(ValueError):
            end = date(int(found[5]), int(found[4]), int(found[3]))
            start = date(end.year, int(found[2] or end.month), int(found[1]))
            days += [start.replace(year=end.year - (start > end and bool(found[2]))), end]
    later: date | None = None
    for day, month, stated in reversed(list(_worded(text))):
        with suppress(ValueError):
            if stated or (year and not later):
                later = date(stated or year or 0, month, day)
            elif later:  # "28 December - 3 January 2027"
                later = date(later.year - ((month, day) > (later.month, later.day)), month, day)
            else:
                options = (date(near.year + step, month, day) for step in (-1, 0, 1))
                later = min(options, key=lambda option: abs(option - near))
            days.append(later)
    return sorted(set(days))


def _worded(text: str) -> Iterator[tuple[int, int, int | None]]:
    for found in WORDED.finditer(text):
        month = month_number(found["month"] or found["month_first"])
        assert month
        for day in filter(None, found.group("from", "day", "day_after", "to")):
            yield int(re.sub(r"\D", "", day)), month, int(found["year"] or 0) or None


def names_a_day(text: str) -> bool:
    return any(map(str.isdigit, text)) and bool(WORDED.search(text) or NUMERIC.search(text))


def is_year_label(text: str) -> bool:
    """Whether the text is a heading such as "2019 Minutes", which dates the lines below it."""
    is_short = text.count(" ") < MAX_YEAR_LABEL_WORDS
    return bool(YEAR_IN_TEXT.match(text)) and is_short and not names_a_day(text)


def is_only_a_date(text: str) -> bool:
    """Whether the text holds nothing but a day, weekday, month, year or time of day."""
    rest = text
    for pattern in (WORDED, NUMERIC, ANY_MONTH, WEEKDAY, CLOCK, YEAR_IN_TEXT):
        rest = pattern.sub("", rest)
    return rest != text and sum(map(str.isalpha, rest)) <= MAX_STRAY_LETTERS
