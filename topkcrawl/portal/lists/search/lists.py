"""Finds lists for a visitor: their area's first, and no others if they ask "near me"."""

from collections import defaultdict

from django.conf import settings

from topkcrawl.extraction.knowledge.areas import find_areas
from topkcrawl.extraction.knowledge.nearby import cities_around
from topkcrawl.local.clients.models import LocalList
from topkcrawl.portal.visitors import Neighbourhood
from topkcrawl.search.matching import NEAR_MISSES, Hit, Results, search, search_results
from topkcrawl.search.meaning import without_places
from topkcrawl.search.query import MAX_QUERY_CHARS, read_query
from topkcrawl.store.labels import name_key, town_key
from topkcrawl.store.models import Label

CITIES_SEARCHED = 12


def find_lists(text: str, home: Neighbourhood | None) -> Results:
    found = search_results(text, near=[home.area.label] if home else [])
    if not any(found) and (query := read_query(text)).subject and query.firm_places:
        return Results([], search(without_places(text, query))[:NEAR_MISSES])
    local = local_ids(found.hits, home)
    return found._replace(hits=sorted(found.hits, key=lambda hit: hit.list_id not in local))


def find_lists_near(text: str, home: Neighbourhood) -> Results:
    """Finds the town's own lists, then those of the cities around it. Others are near misses."""
    town, cities = home.area, cities_around(home.area, settings.TOPK.area_radius)
    around, misses = search_results(text, near=[city.label for city in cities[:CITIES_SEARCHED]])
    # A small town is known to the index only as a word.
    own = search(f"{text} in {town.label if town in cities else town.name}"[-MAX_QUERY_CHARS:])
    hits = list({hit.list_id: hit for hit in [*own, *around]}.values())
    places: dict[int, set[str]] = defaultdict(set)
    labels = Label.objects.filter(facet="place", list__in=[hit.list_id for hit in hits])
    for list_id, key in labels.values_list("list", "key"):
        places[list_id].add(key)
    local, nearby = local_ids(hits, home), set(map(town_key, cities))

    def is_here(hit: Hit) -> bool:
        location = hit.record["location"] or ""
        # To a paper in Maine, a bare "Portland" is its own.
        is_own = hit.list_id in local and name_key(location) == name_key(town.name)
        return is_own or town_key(town) in places[hit.list_id] or find_areas(location) == [town]

    def is_near(hit: Hit) -> bool:
        is_about_the_area = hit.list_id in local and not places[hit.list_id]
        return is_here(hit) or is_about_the_area or bool(places[hit.list_id] & nearby)

    near = sorted(filter(is_near, hits), key=lambda hit: not is_here(hit))
    return Results(near, [] if near else around[:NEAR_MISSES] or misses)


def local_ids(hits: list[Hit], home: Neighbourhood | None) -> set[int]:
    """The ids of the found lists that the area's own sites publish."""
    own = LocalList.objects.filter(client__in=home.client_ids if home else ())
    return set(own.filter(list__in=[hit.list_id for hit in hits]).values_list("list", flat=True))
