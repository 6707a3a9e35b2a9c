"""Suggests the towns that a half-typed or mistyped name may mean."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from topkcrawl.extraction.knowledge.areas import (
    ALIAS,
    MAX_NAME_CHARS,
    Area,
    area_by_id,
    find_areas,
    lies_in,
)
from topkcrawl.extraction.knowledge.nearby import populations
from topkcrawl.extraction.knowledge.table import shipped_table
from topkcrawl.text import plain_words

MIN_LETTERS, LETTERS_FOR_ONE_EDIT, LETTERS_FOR_TWO_EDITS = 2, 4, 7
MAX_WORDS = 8
MAX_CANDIDATES = 300
OTHER_NAME = 0.02  # a town counts for this share of its size under a name that is not its own


def suggested_areas(text: str, limit: int) -> list[Area]:
    """The towns of this name, then those that start with it; failing both, near spellings."""
    words = plain_words(text[:MAX_NAME_CHARS])[:MAX_WORDS]
    # Each way to read the words as a town and what it lies in, the longest name first.
    readings = [(" ".join(words[:n]), words[n:]) for n in range(len(words), 0, -1)]
    found = meant_areas(text)
    for search in (_starting_with, _spelled_like):
        areas = (area for name, around in readings for area in _within(search(name), around))
        if found := list(dict.fromkeys(chain(found, islice(areas, 2 * limit)))):
            break
    return found[:limit]


def meant_areas(text: str) -> list[Area]:
    """As `find_areas`, but forgives a state that is mistyped or shortened: "Pune, MH"."""
    if found := find_areas(text):
        return found
    words = plain_words(text[:MAX_NAME_CHARS])[:MAX_WORDS]
    for length in range(len(words) - 1, 0, -1):
        namesakes = _within([(0, " ".join(words[:length]))], [])
        if found := [area for area in namesakes if _nearly_lies_in(area, words[length:])]:
            return found
    return []


def _nearly_lies_in(area: Area, words: list[str]) -> bool:
    if words[1:] and lies_in(area, words[-1:]):  # "MH, India"
        words = words[:-1]
    typed = "".join(words)
    state, country = ("".join(plain_words(name or "")) for name in (area.state, area.country))
    if len(typed) < LETTERS_FOR_ONE_EDIT:  # the first letter, and some of the others in order
        return len(typed) >= MIN_LETTERS and bool(re.match(".*".join(map(re.escape, typed)), state))
    return any(OSA.distance(typed, name) <= _edits_forgiven(typed) for name in (state, country))


def _edits_forgiven(name: str) -> int:
    return (len(name) >= LETTERS_FOR_ONE_EDIT) + (len(name) >= LETTERS_FOR_TWO_EDITS)


def _starting_with(name: str) -> list[tuple[int, str]]:
    if len(name) < MIN_LETTERS:
        return []
    names = _names()
    first, last = (bisect_left(names, bound) for bound in (name, f"{name}\U0010ffff"))
    return [(0, found) for found in names[first:last]]


def _spelled_like(name: str) -> list[tuple[int, str]]:
    if not (edits := _edits_forgiven(name)):
        return []
    near = process.extract(name, _names(), scorer=OSA.distance, score_cutoff=edits, limit=None)
    return [(int(distance), found) for found, distance, _ in near]


def _within(names: list[tuple[int, str]], around: list[str]) -> Iterator[Area]:
    """Yields the towns of these (edits, name) pairs that lie in `around`, by edits and size."""
    namesakes = sorted(
        (edits, -populations()[id_] * (OTHER_NAME if cell.startswith(ALIAS) else 1), id_)
        for edits, name in names
        for cell in shipped_table("areas").row(name)
        for id_ in [int(cell.removeprefix(ALIAS))]
    )
    for *_, geonames_id in namesakes[:MAX_CANDIDATES]:
        if (area := area_by_id(geonames_id)) and _may_lie_in(area, around):
            yield area


def _may_lie_in(area: Area, words: list[str]) -> bool:
    wider = (f"{area.state or ''} {area.country}", area.country)
    begun = any(" ".join(plain_words(name)).startswith(" ".join(words)) for name in wider)
    return begun or lies_in(area, words) or _nearly_lies_in(area, words)


@cache
def _names() -> list[str]:
    return sorted(key for key in shipped_table("areas").first_column() if key[0] not in "#@")
