"""Looks words up in each language's entities.toml."""

from functools import cache

from topkcrawl.extraction import languages
from topkcrawl.store.index.vocabulary import stem
from topkcrawl.text import plain_words

WORKS = ("film", "show", "book", "game", "album", "song")


@cache
def stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, plain_words(" ".join(languages.words(f"entities.{name}")))))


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
