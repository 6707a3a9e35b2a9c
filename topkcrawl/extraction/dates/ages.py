"""Masks relative times such as "2 hours ago", which change although the page has not."""

import re
from functools import cache
from typing import Any

from topkcrawl.extraction import languages
from topkcrawl.extraction.dates.locales import locale_words

AGE = "(age)"
UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
JUST_NOW = languages.words("dates.just_now")
# Many templates speak English, and other scripts are never mistaken for the list's language.
ALWAYS_READ = ("en", "ar", "hi", "ja", "ko", "ru", "zh")
TIME_OF_DAY = r"(?:,? (?:\w{1,5} )?\d\d?:\d\d(?: ?[ap]m)?)?"
WHEN = re.compile(r"\b(?:posted|updated|published|added|submitted|age|when|date|seen|active)\b")
SHORT_AGE = re.compile(r"\d{1,2} ?(?:s|m|mins?|h|hrs?|d|w|mo|y)")
APPROXIMATELY = f"(?:{languages.regex('dates.about')} )?"


def without_ages(text: str, language: str | None) -> str:
    """Replaces each relative time in lower-case text with AGE."""
    return _counted(language).sub(AGE, text) if _ago(language).search(text) else text


def cell_without_ages(text: str, label: str, language: str | None) -> str:
    """As `without_ages`, and also masks "yesterday, 09:30", or "2h" under "Posted"."""
    # Only for cells, since an item's name may be such words.
    if WHEN.search(label) and SHORT_AGE.fullmatch(text):
        return AGE
    return _worded(language).sub(AGE, without_ages(text, language))


@cache
def _ago(language: str | None) -> re.Pattern[str]:
    """Matches the word "ago". Most text has none, and is spared the long pattern."""
    words = [word for locale in _locales(language) for word in locale.get("ago", ())]
    return re.compile(_any_of([*words, "قبل"]))


@cache
def _counted(language: str | None) -> re.Pattern[str]:
    patterns = []
    for words in _locales(language):
        units = _any_of([word for unit in UNITS for word in words.get(unit, ())])
        ago = _any_of(words.get("ago", []), without="before")
        # "3", "an" or "einer", and then a unit that may be inflected.
        amount = rf"(?:\d{{1,4}} ?|\b[^\W\d]{{1,5}} ){units}[^\W\d]{{0,3}}?\.?"
        span = rf"{APPROXIMATELY}{amount}(?:,? ?{amount}){{0,2}}"
        patterns += [rf"{span} ?{ago}(?![a-z])", rf"\b{ago} {span}\b"]
        for meaning, forms in words.get("relative-type-regex", {}).items():
            patterns += [rf"{form}(?![a-z])" for form in forms if meaning.endswith(" ago")]
    return re.compile("|".join(patterns))


@cache
def _worded(language: str | None) -> re.Pattern[str]:
    forms = [
        form
        for words in _locales(language)
        for meaning, forms in words.get("relative-type", {}).items()
        for form in forms
        if meaning.endswith(" ago") and not meaning.startswith("0 second")  # "buy now"
    ]
    return re.compile(rf"\b{_any_of([*forms, *JUST_NOW])}\b{TIME_OF_DAY}|^now$")


def _locales(language: str | None) -> list[dict[str, Any]]:
    codes = dict.fromkeys([language, *ALWAYS_READ])
    return [words for code in codes if (words := locale_words(code))]


def _any_of(words: list[str], without: str = "") -> str:
    longest_first = sorted({word.lower() for word in words} - {without}, key=lambda w: (-len(w), w))
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"
