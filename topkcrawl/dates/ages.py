"""Times that are told from now, such as "2 hours ago". They change while nothing happens."""

import re
from functools import cache
from typing import Any

from topkcrawl.dates.locales import locale_words

AGE = "(age)"
UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
JUST_NOW = ("just now", "moments ago", "gerade eben", "à l'instant", "только что", "刚刚")
HEDGES = r"(?:(?:about|almost|over|less than|a few|etwa|environ|около) )?"


def without_ages(text: str, language: str | None) -> str:
    """Lower-case text, with one mark in place of each time that is counted back from now."""
    return _counted(language).sub(AGE, text)


def is_age(text: str, language: str | None) -> bool:
    """Whether lower-case text is only that, as "yesterday" is."""
    return text in _worded(language) or without_ages(text, language) == AGE


@cache
def _counted(language: str | None) -> re.Pattern[str]:
    patterns = []
    for words in _locales(language):
        units = _any_of([word for unit in UNITS for word in words.get(unit, ())])
        ago = _any_of(words.get("ago", []), without="before")
        # "3", "an" or "einer", and then a unit that may be inflected.
        amount = rf"(?:\d{{1,4}} ?|\b[^\W\d]{{1,5}} ){units}[^\W\d]{{0,3}}?\.?"
        span = rf"{HEDGES}{amount}(?:,? ?{amount}){{0,2}}"
        patterns += [rf"{span} ?{ago}(?![a-z])", rf"\b{ago} {span}\b"]
        for meaning, forms in words.get("relative-type-regex", {}).items():
            patterns += [rf"{form}(?![a-z])" for form in forms if meaning.endswith(" ago")]
    return re.compile("|".join(patterns))


@cache
def _worded(language: str | None) -> set[str]:
    return {
        form
        for words in _locales(language)
        for meaning, forms in words.get("relative-type", {}).items()
        for form in forms
        if meaning.endswith(" ago")
    } | set(JUST_NOW)


def _locales(language: str | None) -> list[dict[str, Any]]:
    """The list's language, and English, which many templates speak."""
    return [words for code in dict.fromkeys([language, "en"]) if (words := locale_words(code))]


def _any_of(words: list[str], without: str = "") -> str:
    longest_first = sorted({word.lower() for word in words} - {without}, key=lambda w: (-len(w), w))
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"
