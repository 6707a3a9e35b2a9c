"""Looks up which phrases name a place, and what each place lies in."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from topkcrawl.extraction.knowledge.table import shipped_table
from topkcrawl.text import phrase_key

GOES_ON = "+"  # in a row: longer names start with these words


class Place(NamedTuple):
    kind: str
    # Its own id, then those of the places around it. An id is "name|what tells namesakes apart".
    ids: tuple[str, ...]


def place_kind(name: str) -> str | None:
    """The kind of place: continent, country, region, state, city or spelling (a foreign name)."""
    return _kinds().get(phrase_key(name, singular=False))


@cache
def _kinds() -> dict[str, str]:
    """The table as a dict, which is faster: each title asks about dozens of phrases."""
    return {name: kind for name, kind, *_ in shipped_table("places").rows()}


def leading_place(words: Sequence[str]) -> tuple[int, list[Place]]:
    """How many opening words name a place, and the places of that name, likeliest first."""
    found: tuple[int, list[Place]] = (0, [])
    for length in range(1, len(words) + 1):
        places, goes_on = _named(" ".join(words[:length]))
        if places:
            found = length, places
        if not goes_on:
            break
    return found


@lru_cache(maxsize=1 << 15)
def _named(name: str) -> tuple[list[Place], bool]:
    row = shipped_table("gazetteer").row(name)
    chains = [cell.split(",") for cell in row if cell != GOES_ON]
    return [Place(kind, tuple(ids)) for kind, *ids in chains], GOES_ON in row
