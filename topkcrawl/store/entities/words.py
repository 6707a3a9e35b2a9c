"""The word lists in words.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from topkcrawl.knowledge.words import plain_words
from topkcrawl.store.search.vocabulary import stem

WORKS = ("film", "show", "book", "game", "album", "song")


@cache
def word_lists() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))


@cache
def stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, plain_words(word_lists()[name])))


def kind_of(noun: str) -> str:
    """Empty for firms, products and whatever is not known."""
    return _kinds().get(stem(noun), "")


@cache
def _kinds() -> dict[str, str]:
    return {
        stem("".join(plain_words(noun))): kind
        for kind, nouns in word_lists()["kinds"].items()
        for noun in nouns.split()
    }
