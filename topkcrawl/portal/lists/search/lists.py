"""Finds lists for a visitor: their area's first, and no others if they ask "near me"."""

from django.conf import settings

from topkcrawl.extraction.knowledge.nearby import cities_around
from topkcrawl.local.clients.models import LocalList
from topkcrawl.portal.area.town_lists import is_about, place_keys
from topkcrawl.portal.visitors import Neighbourhood
from topkcrawl.search.matching import NEAR_MISSES, Hit, Results, search, search_results
from topkcrawl.search.meaning import without_places
from topkcrawl.search.query import MAX_QUERY_CHARS, read_query
from topkcrawl.search.where import NEAR_ME, PERHAPS_NEAR_ME
from topkcrawl.search.wishes import unmet_wishes
from topkcrawl.store.index.vocabulary import title_words
from topkcrawl.store.labels import name_key, town_key

CITIES_SEARCHED = 12


def without_near_me(typed: str) -> str:
    """The query, less any words that ask about the visitor's own town."""
    text = NEAR_ME.sub(" ", typed)
    if found := PERHAPS_NEAR_ME.search(text):
        word = found[0].lower()
        is_name_or_topic = any(
            hit.item or (word in title_words(hit.record["title"]) and not hit.record["location"])
            for hit in search(text, NEAR_MISSES)
        )
        text = text if is_name_or_topic else PERHAPS_NEAR_ME.sub(" ", text)
    return " ".join(text.split())


def find_lists(text: str, home: Neighbourhood | None) -> Results:
    near = [home.area.label] if home else []
    query, (hits, misses) = read_query(text, near), search_results(text, near=near)
    if home and query.places != read_query(text).places:  # "Portland" was taken for their own
        hits += [hit for hit in _under_the_towns_name(search(text), home) if hit not in hits]
    if not hits and not misses and query.subject and query.firm_places:
        anywhere = search(without_places(text, query), NEAR_MISSES)
        return Results([], anywhere or search(query.where or "", NEAR_MISSES))
    local = local_ids(hits, home)
    hits.sort(key=lambda hit: (bool(unmet_wishes(query, [hit])), hit.list_id not in local))
    return Results(hits, [] if hits else misses)


def find_lists_near(text: str, home: Neighbourhood) -> Results:
    """Finds the town's own lists, then those of the cities around it. Others are near misses."""
    town, cities = home.area, cities_around(home.area, settings.TOPK.area_radius)
    around, misses = search_results(text, near=[city.label for city in cities[:CITIES_SEARCHED]])
    # A small town is known to the index only as a word.
    own = search(f"{text} in {town.label if town in cities else town.name}"[-MAX_QUERY_CHARS:])
    hits = list({hit.list_id: hit for hit in [*own, *around]}.values())
    places, published = place_keys(hit.list_id for hit in hits), _under_the_towns_name(hits, home)
    local, nearby = local_ids(hits, home), set(map(town_key, cities))

    def is_here(hit: Hit) -> bool:
        return hit in published or is_about(town, hit.record["location"] or "", places[hit.list_id])

    def is_near(hit: Hit) -> bool:
        is_about_the_area = hit.list_id in local and not places[hit.list_id]
        return is_here(hit) or is_about_the_area or bool(places[hit.list_id] & nearby)

    near = sorted(filter(is_near, hits), key=lambda hit: not is_here(hit))
    return Results(near, [] if near else around[:NEAR_MISSES] or misses)


def _under_the_towns_name(hits: list[Hit], home: Neighbourhood) -> list[Hit]:
    """The area's own lists that give its bare name: to a paper in Maine, "Portland" is its own."""
    local, name = local_ids(hits, home), name_key(home.area.name)
    return [h for h in hits if h.list_id in local and name_key(h.record["location"] or "") == name]


def local_ids(hits: list[Hit], home: Neighbourhood | None) -> set[int]:
    """The ids of the found lists that the area's own sites publish."""
    own = LocalList.objects.filter(client__in=home.client_ids if home else ())
    return set(own.filter(list__in=[hit.list_id for hit in hits]).values_list("list", flat=True))
