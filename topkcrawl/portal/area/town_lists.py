"""Tells which stored lists are about a town."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from topkcrawl.extraction.knowledge.areas import Area, find_areas, lies_in
from topkcrawl.extraction.knowledge.places import place_kind
from topkcrawl.store.index import tables as index
from topkcrawl.store.index.places import place_spans
from topkcrawl.store.index.tables import Condition
from topkcrawl.store.index.vocabulary import stem, title_words
from topkcrawl.store.labels import town_key
from topkcrawl.store.models import Label, StoredList

MAX_CANDIDATES = 30


def lists_about(town: Area) -> Iterator[StoredList]:
    """The lists that are set in the town, recent years first."""
    name = title_words(town.name)
    places = (place for span in place_spans(name) for place in span.places)
    # The index takes a small town for a larger one of its name, or knows it only as words.
    namesakes: list[Condition] = [f"place:{place.ids[0]}" for place in places]
    as_words = tuple(f"word:{stem(word)}" for word in name)
    ids = index.matching("titles", [*namesakes, as_words], MAX_CANDIDATES)
    keys = place_keys(ids)
    for list_id in ids:
        for stored in StoredList.objects.filter(pk=list_id).select_related("current"):
            if is_about(town, stored.record.location or "", keys[list_id]):
                yield stored


def place_keys(list_ids: Iterable[int]) -> dict[int, set[str]]:
    """The keys of each list's place labels."""
    keys: dict[int, set[str]] = defaultdict(set)
    labels = Label.objects.filter(facet="place", list__in=list(list_ids))
    for list_id, key in labels.values_list("list", "key"):
        keys[list_id].add(key)
    return keys


def is_about(town: Area, location: str, keys: set[str]) -> bool:
    """Whether a list with this location and these place labels is set in the town."""
    words = title_words(location)
    if words == title_words(town.name) and lies_in(town, words):
        return True  # a city that is also a state, such as Delhi
    if place_kind(location) not in ("country", "state") and (named := find_areas(location)):
        return named[0] == town
    return town_key(town) in keys
