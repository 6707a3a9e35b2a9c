"""Patterns for the words that pages use around their lists, from each language's lists.toml."""

import re
from functools import cache

from topkcrawl.extraction import languages


@cache
def pattern(kind: str) -> re.Pattern[str]:
    """Matches one kind of word, whole, in lower-case text of any language."""
    return re.compile(rf"(?<!\w){languages.regex(f'lists.{kind}')}(?!\w)")


@cache
def counting(kind: str) -> re.Pattern[str]:
    """Matches lower-case "ordinals" or "cardinals". `lastindex` of a match is the number."""
    groups = "|".join(f"({words})" for words in languages.numbered_regexes(f"lists.{kind}"))
    return re.compile(rf"(?<![\w-])(?:{groups})(?![\w-])")


def by_word(language: str | None) -> str:
    """A regular expression for the "by" before an author, in this language or else in English."""
    is_known = language in languages.by_language("lists.by")
    return languages.regex("lists.by", language if is_known else "en")
