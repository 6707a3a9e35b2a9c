"""Tells what an attribute's label means, in any language."""

import re
from functools import cache, lru_cache

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.attributes.pairs import MAX_LABEL_CHARS, clean_label

MEANINGS = ("price", "rating", "award", "pros", "cons", "creator", "brand", "address", "overview")
# "Price (USD)", "Price / month", "Price per night"
TAIL = re.compile(r"\s?[(（][^()]*[)）]|\s?/.*| per .*|[?.]")
WORD = re.compile(r"\w+")
BOTH = re.compile(r"(.+?)\s?(?:[&/]| \w{1,3} )\s?(.+)")


@lru_cache(maxsize=4096)
def meaning_of(label: str) -> str | None:
    if len(label) > MAX_LABEL_CHARS or is_pros_and_cons(label):
        return None
    found = _meanings().fullmatch(TAIL.sub("", clean_label(label).lower()).strip())
    return found.lastgroup if found else None


def meanings_in(text: str) -> set[str]:
    """The meanings of the words within a text: "Our overall Metascore" names a rating."""
    return {str(found.lastgroup) for found in _meaningful_words().finditer(text.lower())}


@lru_cache(maxsize=4096)
def is_pros_and_cons(label: str) -> bool:
    both = BOTH.fullmatch(clean_label(label).lower()) if len(label) <= MAX_LABEL_CHARS else None
    found = [_meanings().fullmatch(half) for half in both.groups()] if both else []
    return [half and half.lastgroup for half in found] == ["pros", "cons"]


def without_name(label: str, name: str) -> str:
    """The label without the item's name: "Pros of Brewa" becomes "Pros"."""
    if len(label) > 2 * MAX_LABEL_CHARS or " " not in label:
        return label
    own = set(WORD.findall(name.casefold()))
    if own.isdisjoint(WORD.findall(label.casefold())):
        return label
    parts = clean_label(label).split()
    kept = [part for part in parts if not own.intersection(WORD.findall(part.casefold())[:1])]
    if len(kept) < len(parts):
        for rest in (" ".join(kept), " ".join(kept[:-1])):
            if meaning_of(rest) or is_pros_and_cons(rest):
                return rest[:1].upper() + rest[1:]
    return label


@cache
def _meaningful_words() -> re.Pattern[str]:
    groups = languages.named_groups("content.labels", ("price", "rating", "pros", "cons"))
    return re.compile(rf"(?:{groups})(?![a-z])")


@cache
def _meanings() -> re.Pattern[str]:
    groups = languages.named_groups("content.labels", MEANINGS)
    qualifier = languages.regex("content.labels.qualifier")
    return re.compile(rf"(?:{qualifier} ){{0,3}}?(?:{groups})(?: {qualifier}){{0,2}}")
