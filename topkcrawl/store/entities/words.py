"""Looks words up in each language's entities.toml."""

import re
from functools import cache

from topkcrawl.extraction import languages
from topkcrawl.store.index.vocabulary import stem
from topkcrawl.text import plain_words

WORKS = ("film", "show", "book", "game", "album", "song")
SMALL_WORDS = ("a", "an", "and", "of", "the", "for", "de")
YEAR = re.compile(r"(?:18|19|20)\d\d")


@cache
def stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, plain_words(" ".join(languages.words(f"entities.{name}")))))


@cache
def numbers_in_words() -> dict[str, str]:
    return {word: str(n) for n, word in enumerate(languages.words("entities.numbers"), 1)}


def kind_of(noun: str) -> str:
    """The kind of thing that a noun names, or "" for firms, products and unknown nouns."""
    return _kinds().get(stem(noun), "")


@cache
def _kinds() -> dict[str, str]:
    return {
        stem("".join(plain_words(noun))): kind
        for kind in languages.keys_of("entities.kinds")
        for noun in languages.words(f"entities.kinds.{kind}")
    }
