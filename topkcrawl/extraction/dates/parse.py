"""Reads a text that is one date. One that could be either of two days is not read."""

import re
from datetime import date
from functools import cache

from topkcrawl.extraction import languages
from topkcrawl.extraction.dates.locales import locale_words
from topkcrawl.extraction.patterns import lazy_pattern
from topkcrawl.text import phrase_key

MONTHS = languages.numbered_regexes("dates.months")
DAY_FIRST_LANGUAGES = frozenset(languages.by_language("language.day_first"))
MONTH_KEYS = (
    "january february march april may june july august september october november december"
).split()
ISO = lazy_pattern(r"(\d{4})[-/](\d\d)[-/](\d\d)(?:T[\d:.+Z-]+)?")
EAST_ASIAN = lazy_pattern(r"(\d{4})年(\d\d?)月(\d\d?)日")
NUMERIC = lazy_pattern(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4})")
WORDED = lazy_pattern(
    r"(?:\w+, )?(?:(?P<before>\d{1,2})\w{0,2}\.? (?:de |of )?)?(?P<month>[^\W\d]{3,10})\.?,? "
    r"(?:de |(?P<after>\d{1,2})\w{0,2},? )?(?P<year>[12]\d{3})(?: г| года)?"
)


def read_date(text: str, language: str | None) -> str | None:
    """The date in ISO 8601: 2019-03-08, or 2019-03 where only the month is given."""
    try:
        if found := ISO.fullmatch(text) or EAST_ASIAN.fullmatch(text):
            return date(*map(int, found.groups())).isoformat()
        if found := NUMERIC.fullmatch(text):
            first, second, year = int(found[1]), int(found[3]), int(found[4])
            if language in DAY_FIRST_LANGUAGES or first > 12 or first == second:
                return date(year, second, first).isoformat()
            return date(year, first, second).isoformat() if second > 12 else None
    except ValueError:
        return None
    if not (found := WORDED.fullmatch(text)):
        return None
    if not (month := _month_in(found["month"], language)):
        return None
    day = found["before"] or found["after"]
    try:
        iso = date(int(found["year"]), month, int(day or 1)).isoformat()
    except ValueError:
        return None
    return iso if day else iso.removesuffix("-01")


def month_number(name: str) -> int | None:
    """The month, from 1 to 12, that has this name in some language's dates.toml."""
    numbers = (n for n, names in enumerate(MONTHS, 1) if re.fullmatch(names, name, re.IGNORECASE))
    return next(numbers, None)


def _month_in(name: str, language: str | None) -> int | None:
    """The month that has this name in the page's language, or in English if we lack its months."""
    known = _dateparser_months(
        language if language in languages.by_language("dates.months") else "en"
    )
    # dateparser knows more abbreviations than our own lists, but not every language.
    return known.get(phrase_key(name, singular=False)) if known else month_number(name)


@cache
def _dateparser_months(language: str) -> dict[str, int]:
    names = locale_words(language)
    return {
        phrase_key(name, singular=False): number
        for number, month in enumerate(MONTH_KEYS, 1)
        for name in names.get(month, ())
    }
