"""Loads the tables that scripts/build_units.py writes, and finds their phrases in a text."""

import gzip
import re
from collections.abc import Container
from functools import cache
from importlib.resources import files
from itertools import islice

from topkcrawl.text import DEVANAGARI, KATAKANA, SYLLABLES, THAI

# A word, or one character of a script without spaces, or one sign.
TOKEN = re.compile(rf"(?:[^\W\d_²³{SYLLABLES}{KATAKANA}{THAI}]|[{DEVANAGARI}])+|[^\s\d]")
MAX_TOKENS, MAX_CHARS_BEFORE = 8, 10


@cache
def spellings(table: str, *languages: str | None) -> dict[str, str]:
    """What each spelling means in these languages. The later language wins."""
    text = gzip.decompress((files(__package__) / f"{table}.tsv.gz").read_bytes()).decode()
    rows = (re.findall(rf"\n{code}\t(.*)\t(.*)", f"\n{text}") for code in languages if code)
    return {spelling: meaning for own in rows for spelling, meaning in own}


def phrase_from(text: str, start: int, phrases: Container[str]) -> str:
    """The longest of the phrases that begins at `start`, as written, or "" if there is none."""
    ends = [token.end() for token in islice(TOKEN.finditer(text, start), MAX_TOKENS)]
    return _first_known([text[start:end] for end in reversed(ends)], phrases)


def phrase_until(text: str, end: int, phrases: Container[str]) -> str:
    """The longest of the phrases that ends at `end`, as written, or "" if there is none."""
    tokens = TOKEN.finditer(text, max(end - MAX_CHARS_BEFORE, 0), end)
    return _first_known([text[token.start() : end] for token in tokens], phrases)


def _first_known(texts: list[str], phrases: Container[str]) -> str:
    # Signs are listed as they are written, and words in lower case. Turkish has a dotted capital I.
    return next((t for t in texts if t in phrases or t.replace("İ", "i").lower() in phrases), "")
