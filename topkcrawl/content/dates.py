"""Reads a date. One that could be either of two days is not read."""

import re
from datetime import date
from functools import lru_cache

from topkcrawl.content.numbers import DECIMAL_COMMA_LANGUAGES

LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "ru")
ISO = re.compile(r"(\d{4})[-/](\d\d)[-/](\d\d)(?:T[\d:.+Z-]+)?")
NUMERIC = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4})")
WORDED = re.compile(
    r"(?:\w+, )?(?:(?P<before>\d{1,2})\w{0,2}\.? (?:de |of )?)?(?P<month>[^\W\d]{3,10})\.?,? "
    r"(?:de |(?P<after>\d{1,2})\w{0,2},? )?(?P<year>[12]\d{3})(?: г| года)?"
)


def read_date(text: str, language: str | None) -> str | None:
    """In ISO 8601: 2019-03-08, or 2019-03 where only the month is given."""
    try:
        if found := ISO.fullmatch(text):
            return date(*map(int, found.groups())).isoformat()
        if found := NUMERIC.fullmatch(text):
            first, second, year = int(found[1]), int(found[3]), int(found[4])
            if language in DECIMAL_COMMA_LANGUAGES or first > 12 or first == second:
                return date(year, second, first).isoformat()
            return date(year, first, second).isoformat() if second > 12 else None
    except ValueError:
        return None
    found = WORDED.fullmatch(text)
    month = found and _month(found["month"].lower(), language)
    if not found or not month:
        return None
    day = found["before"] or found["after"]
    try:
        return date(int(found["year"]), month, int(day or 1)).isoformat()[: 10 if day else 7]
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def _month(word: str, language: str | None) -> int | None:
    """Asked once for each word, since a table may hold thousands of dates."""
    import dateparser  # slow to import, and few pages need it

    parsed = dateparser.parse(
        f"15 {word} 2001",
        languages=[language if language in LANGUAGES else "en"],
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
    return int(parsed.month) if parsed and (parsed.day, parsed.year) == (15, 2001) else None
