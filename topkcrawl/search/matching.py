"""Finds the lists that answer a query, best first."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from topkcrawl.records import Json
from topkcrawl.search import meaning
from topkcrawl.search.fewer_words import shorter_queries
from topkcrawl.search.query import Query, read_query
from topkcrawl.search.spelling import respellings
from topkcrawl.store.index import tables as index
from topkcrawl.store.index import vocabulary
from topkcrawl.store.index.names import Name, read_name
from topkcrawl.store.index.places import place_spans
from topkcrawl.store.index.tables import Condition
from topkcrawl.store.index.terms import BEST_OF, OTHER_RANKING, UNDATED, phrase_terms
from topkcrawl.store.lists import record_of
from topkcrawl.store.models import StoredList

DEFAULT_LIMIT = 20
NEAR_MISSES = 3


@dataclass(frozen=True)
class Hit:
    """A list that a search found."""

    list_id: int
    fingerprint: str
    record: Json  # whole, and with its entities
    k: int | None = None  # how many of its items were asked for
    item: Json | None = None  # the item that the query names

    def to_dict(self) -> Json:
        """The record, cut to k, with the name and rank of the item that was asked for."""
        match = self.item and {key: self.item.get(key) for key in ("name", "rank", "stated_rank")}
        return self.record | {"items": self.record["items"][: self.k], "match": match}


class Results(NamedTuple):
    hits: list[Hit]
    near_misses: list[Hit]  # only where there is no hit


def search(text: str, limit: int = DEFAULT_LIMIT, near: Sequence[str] = ()) -> list[Hit]:
    """The lists that answer the query, those set in the places `near` first. Raises BadQuery."""
    return search_results(text, limit, near).hits


def search_results(text: str, limit: int = DEFAULT_LIMIT, near: Sequence[str] = ()) -> Results:
    """What search() finds, or else the lists that come nearest without being an answer."""
    query, finder = read_query(text, near), _Finder(limit, near)
    hits = _by_words(finder, query, read_name(text))
    has_topic = query.subject or query.places != query.firm_places
    # "Wifi router" asks for a list of those, sooner than for an item whose name has the words.
    mentions = hits if hits and _is_only_mentioned(hits[0], text, query) else []
    titled = [] if mentions else hits
    if not has_topic or len(titled) == limit or (titled and titled[0].item):
        return Results(hits, [])
    found = meaning.nearest(text, query, [hit.list_id for hit in titled], finder.local, limit)
    if found is None:
        return Results(hits, []) if hits else _by_fewer_words(finder, query)
    meant = _hits(_stored(found.answers[: limit - len(titled)]), query)
    hits = finder.merged(titled, meant, mentions)
    return Results(hits, [] if hits else _hits(_stored(found.misses[:NEAR_MISSES]), query))


def _is_only_mentioned(hit: Hit, text: str, query: Query) -> bool:
    """Whether the query is only a part of the item's name, and ends in what some list is of."""
    is_part = hit.item is not None and read_name(hit.item["name"]).key != read_name(text).key
    if not (is_part and query.subject[1:]):
        return False
    is_a_concept = bool(index.matching("titles", f"concept:{query.subject[-1]}", 1))
    return is_a_concept or all(map(vocabulary.is_common, query.words))


def _by_fewer_words(finder: "_Finder", query: Query) -> Results:
    for share, shorter in shorter_queries(query):
        if hits := finder.by_title(shorter):
            return Results(hits, []) if share > 1 / 2 else Results([], hits[:NEAR_MISSES])
    return Results([], [])


def _by_words(finder: "_Finder", query: Query, name: Name) -> list[Hit]:
    hits = finder.hits(query, name)
    # Each guess is a search of its own, so none is made until the one before has failed.
    guesses = chain(
        (finder.by_title(query.respelled(words)) for words in respellings("titles", query.words)),
        (
            finder.by_item(query, read_name(" ".join(words)))
            for words in respellings("items", name.words)
        ),
    )
    return hits or next(filter(None, guesses), [])


class _Finder:
    def __init__(self, limit: int, near: Sequence[str]) -> None:
        self.limit = limit
        spans = (span for name in near for span in place_spans(vocabulary.title_words(name)))
        self.local: list[Condition] = [f"place:{span.places[0].ids[0]}" for span in spans]

    def hits(self, query: Query, name: Name) -> list[Hit]:
        titled = self.by_title(query)
        if titled and (_asks_for_lists(query) or _names_a_kind(query)):
            # "Top Gun" may be a film as well as a question about guns.
            return self.merged(titled, self._holding(name, whole=True))
        return self.merged(self.by_item(query, name), titled)

    def by_title(self, query: Query) -> list[Hit]:
        needed = (*(f"word:{word}" for word in query.subject), *query.places)
        if not needed and (not query.years or UNDATED in query.years):
            return []
        # A year's own lists lead, and undated ones follow. Other years' lists are no answer.
        times: list[tuple[Condition, ...]] = [()]
        if query.years:
            times = [([*query.years],), (UNDATED,)] if needed else [([*query.years],)]
        for narrowing in _narrowings(query):
            tiers = [(*needed, *narrowing, *time) for time in times]
            if found := self._find("titles", tiers):
                return _hits(found, query)
        return []

    def by_item(self, query: Query, name: Name) -> list[Hit]:
        hits = self._holding(name, whole=True)
        is_only_kinds = vocabulary.listed_nouns().issuperset(query.subject)
        if not is_only_kinds and len(hits) < self.limit:
            hits = self.merged(hits, self._holding(name, whole=False))
        if hits or is_only_kinds or _asks_for_lists(query):
            return hits
        for span in place_spans(list(name.words)):  # "Vaishali in Pune"
            if span.start and span.stop == len(name.words):
                rest = read_name(" ".join(name.words[: span.start]).removesuffix(" in"))
                return self._holding(rest, False, [f"place:{id_}" for id_ in span.meanings])
        return []

    def _holding(self, name: Name, whole: bool, *within: Condition) -> list[Hit]:
        if not whole and vocabulary.function_words(None).issuperset(name.words):
            return []
        terms = [f"name:{name.key}"] if whole else phrase_terms(name)
        hits = []
        for stored in self._find("items", [(*terms, *within)]):
            record = record_of(stored)
            if item := _item_named(record, name, whole):
                hits.append(Hit(stored.pk, stored.fingerprint, record, item=item))
        return hits

    def _find(self, field: index.Field, tiers: list[tuple[Condition, ...]]) -> list[StoredList]:
        local = [(*tier, self.local) for tier in tiers if self.local]
        places: dict[int, tuple[int, int]] = {}
        for at, tier in enumerate([*local, *tiers]):
            if len(places) < self.limit:
                for id_, order in index.matching_with_order(field, tier, self.limit).items():
                    places.setdefault(id_, (at, order))
        found = _stored(list(places)[: self.limit])
        # Ties must not go by which page a crawl happened to store first.
        return sorted(found, key=lambda each: (places[each.pk], -each.length, each.url))

    def merged(self, *groups: Iterable[Hit]) -> list[Hit]:
        hits: dict[int, Hit] = {}
        for hit in chain(*groups):
            hits.setdefault(hit.list_id, hit)
        return list(hits.values())[: self.limit]


def _stored(ids: list[int]) -> list[StoredList]:
    stored = StoredList.objects.select_related("current").in_bulk(ids)
    return [stored[id_] for id_ in ids if id_ in stored]


def _hits(lists: list[StoredList], query: Query) -> list[Hit]:
    return [Hit(stored.pk, stored.fingerprint, record_of(stored), k=query.k) for stored in lists]


def _narrowings(query: Query) -> Iterator[tuple[Condition, ...]]:
    """Conditions on the concept and the ranking, strictest first."""
    concepts: list[tuple[Condition, ...]] = []
    if query.subject:
        concepts.append(([f"concept:{word}" for word in query.subject],))
    if not _names_a_kind(query):  # "Python" finds "10 books about Python"
        concepts.append(())
    agreeing: list[Condition] = [BEST_OF, *(f"ranking:{word}" for word in query.subject)]
    for concept in concepts:
        yield (*concept, agreeing) if query.wants else concept
        if query.wants == "top":  # the "top buildings" may well be the tallest
            yield (*concept, OTHER_RANKING)


def _asks_for_lists(query: Query) -> bool:
    return bool(query.k or query.wants)


def _names_a_kind(query: Query) -> bool:
    return not vocabulary.listed_nouns().isdisjoint(query.subject)


def _item_named(record: Json, name: Name, whole: bool) -> Json | None:
    phrase, partly = f" {' '.join(name.words)} ", None
    items: list[Json] = record["items"]
    for item in items:
        other = read_name(item["name"])
        if name.remark and other.remark and name.remark != other.remark:
            continue
        if other.key == name.key:
            return item
        if not whole and not partly and phrase in f" {' '.join(other.words)} ":
            partly = item
    return partly
