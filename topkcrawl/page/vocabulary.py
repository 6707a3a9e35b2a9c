"""The words that pages use around their lists, in every language at once."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def _languages() -> dict[str, dict[str, Any]]:
    return tomllib.loads((files(__package__) / "vocabulary.toml").read_text(encoding="utf-8"))


def alternatives(kind: str, language: str | None = None) -> str:
    """One kind of word as a group of a regular expression."""
    chosen = [words for code, words in _languages().items() if language in (None, code)]
    return f"(?:{'|'.join(words[kind] for words in chosen or [_languages()['en']])})"


@cache
def pattern(kind: str) -> re.Pattern[str]:
    """Matches one kind of word, whole, in lower-case text."""
    return re.compile(rf"(?<!\w){alternatives(kind)}(?!\w)")


@cache
def counting(kind: str) -> re.Pattern[str]:
    """Matches lower-case "ordinals" or "cardinals". `lastindex` of a match is the number."""
    rows = [words[kind] for words in _languages().values()]
    groups = (
        "|".join(row[index] for row in rows if index < len(row))
        for index in range(max(map(len, rows)))
    )
    return re.compile(rf"(?<![\w-])(?:{'|'.join(f'({group})' for group in groups)})(?![\w-])")
