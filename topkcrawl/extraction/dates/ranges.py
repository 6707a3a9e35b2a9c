"""Finds the first and last day of an event or an offer."""

import re
from collections.abc import Sequence
from datetime import date

from topkcrawl.extraction import languages
from topkcrawl.extraction.dates.days import NUMERIC, UNTIL, WEEKDAY, WORDED, days_in
from topkcrawl.extraction.patterns import lazy_pattern

# What may stand between "until" and its day: "Ends: Sunday, 3 May", "bis zum 3. Mai".
FILLER = lazy_pattern(rf"(?:\W|\b{languages.regex('dates.on')}\b)*", re.IGNORECASE)


def date_range_in(
    texts: Sequence[str],
    language: str | None,
    near: date,
    year: int | None = None,
    first: date | None = None,
) -> tuple[date | None, date | None]:
    """The first and last day in the texts. `first` may be known. A single day has no last."""
    last = None
    for text in texts:
        if not (days := days_in(text, language, first or near, year)):
            continue
        if len(days) == 1 and _is_an_end(text):
            last = last or days[0]
        elif first is None or first == days[0]:
            first = days[0]
            if len(days) > 1:
                return first, days[-1]
    return first, last if not first or (last and last > first) else None


def _is_an_end(text: str) -> bool:
    days = filter(None, (WORDED.search(text), NUMERIC.search(text)))
    before = WEEKDAY.sub("", text[: min((day.start() for day in days), default=0)])
    return any(FILLER.fullmatch(before, word.end()) for word in UNTIL.finditer(before))
