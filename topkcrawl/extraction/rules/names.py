"""Finds a user's example names in a page's text, ignoring case, accents, marks and typos."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rapidfuzz import fuzz

from topkcrawl.extraction.candidates.leads import MAX_LEAD_CHARS, Lead
from topkcrawl.extraction.page.model import Line
from topkcrawl.text import plain_words

MIN_SIMILARITY = 88
MIN_CHARS_FOR_TYPOS = 6


class Unmatched(Exception):
    """The page holds no list that fits the names or the rule. The message says why."""


class NamesMissing(Unmatched):
    def __init__(self, names: list[str]) -> None:
        super().__init__(f"“{names[0]}” is not in the page's text")
        self.names = names


@lru_cache(maxsize=16384)
def text_key(text: str) -> str:
    """The text's plain words between spaces, so that `in` matches whole words only."""
    return f" {' '.join(plain_words(text[:MAX_LEAD_CHARS])) or text.strip()} "


def find_names(names: Sequence[str], lines: list[Line]) -> list[str]:
    """The key of each name as the page spells it. Raises NamesMissing."""
    # Styles may part words that the markup joins, as in <b>Oslo</b><i>Norway</i>.
    texts = [line.text for line in lines]
    texts += [" ".join(text for text, _ in line.pieces) for line in lines if line.pieces[1:]]
    keys = [f" {' '.join(plain_words(text)) or text} " for text in texts]
    found = {name: _spelling_on_page(name, keys) for name in names}
    if missing := [name for name, key in found.items() if not key]:
        raise NamesMissing(missing)
    return list(dict.fromkeys(found.values()))


def _spelling_on_page(name: str, keys: list[str]) -> str:
    """The name's key, or that of words on the page that differ by a typo. Empty with neither."""
    key = text_key(name)
    if any(key in other for other in keys):
        return key
    if len(key) >= MIN_CHARS_FOR_TYPOS + 2:
        near = max(_word_windows(key, keys), key=lambda other: fuzz.ratio(key, other), default="")
        # "Model 3" is no typo for "Model 5".
        if fuzz.ratio(key, near) >= MIN_SIMILARITY and _digits(key) == _digits(near):
            return near
    return ""


def fit(key: str, lead: Lead) -> float:
    """How well a lead matches a name: 1 if exactly, less if it says more, and 0 if it lacks it."""
    own = text_key(lead.text)
    if key in own:
        return 0.4 + 0.4 * len(key) / len(own) + 0.2 * own.startswith(key)
    if key in text_key(lead.whole):
        return 0.9 if key == text_key(lead.whole) else 0.4
    line = text_key(f"{lead.text} {lead.rest}")
    if key in line:
        return 0.6 if line.startswith(key) else 0.15
    is_joined = key.rstrip() in own and any(key == text_key(text) for text, _ in lead.line.pieces)
    return 0.6 if is_joined else 0


def _word_windows(key: str, keys: list[str]) -> Iterable[str]:
    size = len(key.split())
    for other in keys:
        if fuzz.partial_ratio(key, other, score_cutoff=MIN_SIMILARITY - 10):
            words = other.split()
            for start in range(len(words)):
                for length in range(max(size - 1, 1), size + 2):
                    yield f" {' '.join(words[start : start + length])} "


def _digits(key: str) -> list[str]:
    return [word for word in key.split() if word.isdecimal()]
