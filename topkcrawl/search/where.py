"""Settles which place a query asks about, before any list is looked for."""

import re
from collections.abc import Sequence
from itertools import product, takewhile
from string import capwords
from typing import NamedTuple

from topkcrawl.extraction import languages
from topkcrawl.extraction.knowledge.areas import Area, find_areas, region_name
from topkcrawl.extraction.knowledge.english import parts_of_speech
from topkcrawl.extraction.knowledge.nearby import distance_km
from topkcrawl.extraction.knowledge.places import Place
from topkcrawl.extraction.knowledge.suggestions import meant_areas
from topkcrawl.search.spelling import respellings
from topkcrawl.store.index import vocabulary
from topkcrawl.store.index.places import place_spans
from topkcrawl.store.index.tables import Condition
from topkcrawl.store.index.terms import ANYWHERE
from topkcrawl.store.index.vocabulary import stem, title_words

NEAR_ME = re.compile(rf"\b{languages.regex('search.near_me')}\b", re.IGNORECASE)
PERHAPS_NEAR_ME = re.compile(rf"\b{languages.regex('search.perhaps_near_me')}\b", re.IGNORECASE)
OWN_TOWN_KM = 50  # added to every distance, so that one's own town does not outweigh Paris


class Where(NamedTuple):
    words: list[str]  # the whole query's, with the place spelled out: "portland maine"
    name: str | None = None  # the place as it was understood
    conditions: tuple[Condition, ...] = ()  # for a place that the index knows only as words


def settle(words: list[str], language: str | None, home: Area | None) -> Where:
    """Corrects the place's spelling, and of its namesakes takes the one that `home` would mean."""
    is_sited = not vocabulary.sited_nouns().isdisjoint(map(stem, words))
    start, typed = _after_in(words, language) or (_bare_name(words) if is_sited else (0, []))
    if not typed:
        return Where(words)
    phrase = next(filter(_names_a_place, respellings("titles", typed)), typed)
    if (town := _town(phrase, home)) and not _is_usually_meant(town, phrase):
        phrase = title_words(_label(town))
    rest = words[start + len(typed) :]
    settled = [*words[:start], *phrase, *rest]
    known = {at for span in place_spans(phrase) for at in range(span.start, span.stop)}
    unknown = [word for at, word in enumerate(phrase) if at not in known]
    is_name = bool(town) or not all(map(vocabulary.is_english, unknown))
    name = _name(phrase, town) if (is_name or not unknown) and rest[:1] != ["or"] else None
    # In "downtown Portland" and "northern Italy", the wider place is filter enough.
    is_part = any(span.places[0].kind == "city" or not is_name for span in place_spans(settled))
    if not unknown or (is_part and not town):
        return Where(settled, name)
    as_words = tuple(f"word:{stem(word)}" for word in unknown)
    # "In Hindi" and "in history" may be no places, so lists that are set nowhere may answer.
    return Where(settled, name, ([as_words] if is_sited and is_name else [as_words, ANYWHERE],))


def _after_in(words: list[str], language: str | None) -> tuple[int, list[str]] | None:
    """The words after "in" or "near" and where they start. Of several, the likeliest place."""
    small = vocabulary.function_words(language) | vocabulary.FILLER | vocabulary.WORLD

    def goes_on(at: int) -> bool:
        is_state = at == len(words) - 1 and words[at] in ("in", "or", "me")
        return is_state or not (words[at] in small or words[at].isdecimal())

    phrases = []
    for at, word in enumerate(words):
        if word == "at" or word in vocabulary.words_for_in(language):
            start = at + 1 + (words[at + 1 : at + 2] == ["the"])
            if phrase := [words[n] for n in takewhile(goes_on, range(start, len(words)))]:
                phrases.append((start, _to_end_of_name(phrase, words[start:])))
    return max(phrases, key=lambda found: _names_a_place(found[1]), default=None)


def _to_end_of_name(phrase: list[str], following: list[str]) -> list[str]:
    """Runs on in "Rio de Janeiro", and stops short in "Pune open now"."""
    known = next(place_spans(following), None)
    if known and not known.start and known.stop >= len(phrase):
        return following[: known.stop]
    is_name = not vocabulary.is_common(phrase[0])
    while is_name and vocabulary.is_english(phrase[-1]) and phrase[1:]:
        if _names_a_place(phrase[-1:]) or meant_areas(" ".join(phrase)):
            break
        phrase = phrase[:-1]
    return phrase


def _bare_name(words: list[str]) -> tuple[int, list[str]]:
    """A town that is named without "in", as in "Portland hotels", and where it starts."""
    for span in place_spans(words):
        name = words[span.start : span.stop]
        # Best, Nice and Thai are towns too, but are words first.
        if name[1:] or parts_of_speech(name[0])[:1] in ([], ["name"]):
            return span.start, name
    for length, at in product((3, 2), range(len(words))):  # a small town, such as Hood River
        name = words[at : at + length]
        if name[1:] and name in [title_words(town.name) for town in find_areas(" ".join(name))]:
            return at, name
    for at, word in enumerate(words):
        is_known = vocabulary.is_english(word) or word in vocabulary.any_function_words()
        if is_known or stem(word) in vocabulary.listed_nouns():
            continue
        if find_areas(word) or any(map(_names_a_place, respellings("titles", [word]))):
            return at, [word]
    return 0, []


def _names_a_place(words: Sequence[str]) -> bool:
    return any(place_spans(list(words)))


def _whole_place(phrase: list[str]) -> Place | None:
    """The place that the index would take all of these words for."""
    span = next(place_spans(phrase), None)
    return span.places[0] if span and (span.start, span.stop) == (0, len(phrase)) else None


def _town(phrase: list[str], home: Area | None) -> Area | None:
    """The town of this name that is largest for its distance from `home`."""
    if (place := _whole_place(phrase)) and place.kind != "city":
        return None  # Georgia and India are towns too
    towns = meant_areas(" ".join(phrase))
    if not home:
        return next(iter(towns), None)
    towns += [home] if title_words(home.name) == phrase else []
    return max(
        towns, key=lambda t: t.population / (distance_km(t, home) + OWN_TOWN_KM), default=None
    )


def _is_usually_meant(town: Area, phrase: list[str]) -> bool:
    """Whether the index finds the town's lists by these words. A small town is only a word."""
    place = _whole_place(phrase)
    return place.ids[0].endswith(f"|{town.id}") if place else phrase == title_words(town.name)


def _name(phrase: list[str], town: Area | None) -> str:
    if town and _names_a_place(phrase):
        return _label(town)
    place = _whole_place(phrase)
    return (place and region_name(place.ids[0].partition("|")[2])) or capwords(" ".join(phrase))


def _label(town: Area) -> str:
    return f"{town.name}, {town.state or town.country}"
