"""Finds the places that a run of words names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from topkcrawl.extraction.knowledge.places import Place, leading_place
from topkcrawl.extraction.title.lexicon import lexicon_for

CYRILLIC = re.compile("[а-я]")
MIN_INFLECTED_LETTERS = 4


class PlaceSpan(NamedTuple):
    start: int
    stop: int
    places: list[Place]  # namesakes, likeliest first

    @property
    def meanings(self) -> list[str]:
        """The ids of the places meant: either Georgia, but only the likeliest Paris."""
        first, *others = self.places
        return [place.ids[0] for place in [first, *(p for p in others if p.kind != "city")]]


def place_spans(words: list[str]) -> Iterator[PlaceSpan]:
    start = 0
    while start < len(words):
        length, places = _leading(words[start:])
        stop = start + max(length, 1)
        while places and (narrowed := _narrowed(places, words[stop:])):
            stop, places = stop + narrowed[0], narrowed[1]
        if places:
            yield PlaceSpan(start, stop, places)
        start = stop


def _narrowed(places: list[Place], following: list[str]) -> tuple[int, list[Place]] | None:
    """The namesake that lies in the place named next: "Paris, Texas" or "Paris, TX"."""
    if not following:
        return None
    length, wider = _leading(following)
    ids = {place.ids[0] for place in wider}
    # "in", "or" and "me" are likelier words than states, unless nothing follows.
    is_code = len(following) == 1 or following[0] not in ("in", "or", "me")
    for place in places:
        if not ids.isdisjoint(place.ids[1:]):
            return length, [place]
        if is_code and any(id_.endswith(f"|US.{following[0].upper()}") for id_ in place.ids[1:]):
            return 1, [place]
    return None


def _leading(words: list[str]) -> tuple[int, list[Place]]:
    """The place that the words open with, perhaps under a Russian case ending."""
    found = leading_place(words)
    if not found[0] and len(words[0]) >= MIN_INFLECTED_LETTERS and CYRILLIC.match(words[0]):
        for change in lexicon_for("ru").endings["place"]:
            old, new = change.split(">")
            if words[0].endswith(old) and (base := leading_place([words[0][: -len(old)] + new]))[0]:
                return base
    return found
