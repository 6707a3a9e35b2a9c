"""Finds an area's live entries by their words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from topkcrawl.local.clients.models import Client
from topkcrawl.local.clients.overview import live_entries
from topkcrawl.portal.serializers import KIND_NAMES
from topkcrawl.portal.visitors import Neighbourhood
from topkcrawl.search.spelling import MIN_LETTERS, edits_forgiven
from topkcrawl.store.index.vocabulary import (
    BEST,
    FILLER,
    TOP,
    function_words,
    is_english,
    stem,
    title_words,
)

ALSO_CALLED = {"shop": "stores", "offer": "deals discounts", "doctor": "physicians dr"}
NEXT_BEST = {"doctor": "department", "physician": "department"}  # many hospitals name no doctors
OPTIONAL_WORDS = FILLER | {"today", "tonight", "tomorrow", "now", "open", "latest", "current"}
SHARED_START = 7  # letters, as "handloomed" has of "handlooms"
MEDICAL_KINDS = ("doctor", "department")
# What tells a speciality from those who practise it, as in "cardiology" and "cardiologist".
SPECIALITY_ENDING = re.compile(r"(?<=\w{4})(?:ician|istry|ist|ical|ic|eon|ery|al|y)$")
MAX_WORDS = 12
TOP_K = re.compile(r"\btop \d+\b(?=.*\w)", re.IGNORECASE)


class Index(NamedTuple):
    """The ids of one client's entries, by stem."""

    titles: dict[str, set[int]]
    anywhere: dict[str, set[int]]


class Matches(NamedTuple):
    """The clients and the ids of the entries that a search found, best first."""

    clients: list[Client]
    ids: list[int]
    near_misses: list[int]  # only where no entry has every word


def find_entries(home: Neighbourhood, text: str) -> Matches:
    clients = list(home.clients().order_by("name"))
    typed = _query_stems(text)
    # "Shops in Pune" need not say Pune.
    towns = _stems(" ".join([home.area.label, *(client.area_name for client in clients)]))
    if not (words := [word for word in typed if word not in towns] or typed):
        return Matches([], [], [])
    indexes = [_index(client.pk, client.name, client.changed_at) for client in clients]
    named = [c for c in clients if _stems(f"{c.name} {c.kind}").issuperset(words)]
    titles, anywhere = [index.titles for index in indexes], [index.anywhere for index in indexes]
    exact, in_title = _counts(anywhere, words), _counts(titles, typed)
    joined = ([w for w in spelling if w not in towns] for spelling in _joined_spellings(text))
    if found := {id_ for spelling in (words, *joined) for id_ in _with_all(anywhere, spelling)}:
        return Matches(named, sorted(found, key=lambda id_: (-in_title[id_], -id_)), [])
    optional = set(map(stem, OPTIONAL_WORDS))
    words = [word for word in words if word not in optional] or words
    similar, in_title = _counts(anywhere, words, loosely=True), _counts(titles, words, loosely=True)
    ids = [
        id_
        for id_, count in similar.items()
        if count == len(words) or 2 * in_title[id_] >= len(words)
    ]
    most = max((similar[id_] for id_ in ids), default=0)
    ids = [id_ for id_ in ids if similar[id_] == most]
    return Matches(named, [], sorted(ids, key=lambda id_: (-in_title[id_], -exact[id_], -id_)))


def _joined_spellings(text: str) -> Iterator[list[str]]:
    """The query's stems with two neighbours as one, for each pair: "Fab India" is "Fabindia"."""
    words = title_words(text)[:MAX_WORDS]
    for at, pair in enumerate(pairwise(words)):
        yield _query_stems(" ".join([*words[:at], "".join(pair), *words[at + 2 :]]))


def _with_all(indexes: list[dict[str, set[int]]], words: list[str]) -> list[int]:
    return [id_ for id_, count in _counts(indexes, words).items() if count == len(words)]


def _counts(
    indexes: list[dict[str, set[int]]], words: list[str], *, loosely: bool = False
) -> Counter[int]:
    """How many of the words each entry has."""
    counts: Counter[int] = Counter()
    for index in indexes:
        for word in words:
            forms = _similar_words(word, list(index)) if loosely else [word]
            forms.append(_speciality(word))
            counts.update({id_ for form in forms for id_ in index.get(form, ())})
    return counts


def _speciality(word: str) -> str:
    """One key for "paediatrics" and "pediatrician"."""
    return SPECIALITY_ENDING.sub("", re.sub("[ao]e(?=..)", "e", word)) + "-"


def _similar_words(word: str, known: list[str]) -> list[str]:
    """The known words that start like `word`, stand in for it, or correct its spelling."""
    if len(word) < MIN_LETTERS or not word.isalpha():
        return [word]
    edits = 0 if is_english(word) else edits_forgiven(word)
    near = process.extract(word, known, scorer=OSA.distance, score_cutoff=edits, limit=None)
    begun = [other for other in known if other.startswith(word[:SHARED_START])]
    return [*(other for other, _, _ in near), *begun, NEXT_BEST.get(word, word)]


@lru_cache(maxsize=512)
def _index(client_id: int, name: str, changed_at: datetime | None) -> Index:
    """Indexes a client's entries. `changed_at` is in the cache's key, so a change renews it."""
    index = Index(defaultdict(set), defaultdict(set))
    rows = live_entries().filter(client=client_id)
    for id_, kind, title, summary, details in rows.values_list(
        "pk", "kind", "title", "summary", "details"
    ):
        about = [summary, *details.values(), name, kind, KIND_NAMES[kind], ALSO_CALLED.get(kind)]
        # "Ray-Ban" is also "rayban".
        in_title = _stems(title) | {stem(a + b) for a, b in pairwise(title_words(title))}
        words = in_title | _stems(" ".join(filter(None, about)))
        if kind in MEDICAL_KINDS:
            words |= set(map(_speciality, words))
        for word in in_title:
            index.titles[word].add(id_)
        for word in words:
            index.anywhere[word].add(id_)
    return index


def _stems(text: str) -> set[str]:
    return set(map(stem, title_words(text)))


def _query_stems(text: str) -> list[str]:
    """A query's stems, without stop words unless it has only those, like the shop "The Best"."""
    words, empty = title_words(TOP_K.sub(" ", text)), function_words(None) | TOP | BEST
    meaningful = [word for word in words if word not in empty] or words
    return list(dict.fromkeys(map(stem, meaningful)))[:MAX_WORDS]
