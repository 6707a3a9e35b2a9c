"""Finds the names that a user gave in a page's text, whatever their case, accents and marks."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rapidfuzz import fuzz

from topkcrawl.candidates.leads import MAX_LEAD_CHARS, Lead
from topkcrawl.knowledge.words import plain_words

MIN_LIKENESS = 88
MIN_CHARS_FOR_SLIPS = 6


class Unmatched(Exception):
    """The page holds no list that fits the names or the rule. The message says why."""


@lru_cache(maxsize=16384)
def text_key(text: str) -> str:
    """Between spaces, so that one key is in another only as whole words."""
    return f" {' '.join(plain_words(text[:MAX_LEAD_CHARS])) or text.strip()} "


def spelling_on_page(name: str, texts: Sequence[str]) -> str:
    """The name's key, or that of the page's words where the two differ by a slip."""
    key = text_key(name)
    keys = [f" {' '.join(plain_words(text)) or text} " for text in texts]
    if any(key in other for other in keys):
        return key
    if len(key) >= MIN_CHARS_FOR_SLIPS + 2:
        near = max(_stretches(key, keys), key=lambda other: fuzz.ratio(key, other), default="")
        # "Model 3" is no slip for "Model 5".
        if fuzz.ratio(key, near) >= MIN_LIKENESS and _digits(key) == _digits(near):
            return near
    raise Unmatched(f"“{name}” is not in the page's text")


def fit(key: str, lead: Lead) -> float:
    """1 where the lead is that name, less where it says more, and 0 where it lacks it."""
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


def _stretches(key: str, keys: list[str]) -> Iterable[str]:
    size = len(key.split())
    for other in keys:
        if fuzz.partial_ratio(key, other, score_cutoff=MIN_LIKENESS - 10):
            words = other.split()
            for start in range(len(words)):
                for length in range(max(size - 1, 1), size + 2):
                    yield f" {' '.join(words[start : start + length])} "


def _digits(key: str) -> list[str]:
    return [word for word in key.split() if word.isdecimal()]
