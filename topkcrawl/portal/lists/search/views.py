"""The search box, and the catalogue of lists where nothing is typed in it."""

from django.http import HttpRequest, HttpResponse

from topkcrawl.exporters.consensus_table import shown_table
from topkcrawl.portal.lists.search.catalogue import catalogue
from topkcrawl.portal.lists.search.entries import find_entries
from topkcrawl.portal.lists.search.items import find_items, items_like
from topkcrawl.portal.lists.search.lists import (
    find_lists,
    find_lists_near,
    local_ids,
    without_near_me,
)
from topkcrawl.portal.live import ALL_LISTS, live_page
from topkcrawl.portal.pagination import paginate
from topkcrawl.portal.responses import Data, error_page, respond
from topkcrawl.portal.serializers import area_data, client_data, entries_data, list_data
from topkcrawl.portal.visitors import Neighbourhood, Visitor
from topkcrawl.records import RankedList
from topkcrawl.search import consensus
from topkcrawl.search.matching import Hit, Results
from topkcrawl.search.model import sentence_model
from topkcrawl.search.query import BadQuery, read_query
from topkcrawl.search.wishes import unmet_wishes, wishes_in_words
from topkcrawl.store.index.terms import places_of

IN_CONSENSUS = 10
STATISTICS = ("Mean rank", "Best rank")  # left to the consensus's own page
ENTRIES_ON_A_PAGE = 12
NEAR_ENTRIES = 6


def search(request: HttpRequest) -> HttpResponse:
    typed, home = request.GET.get("q", "").replace("\0", "").strip(), Visitor.of(request).home
    if not typed:
        return _all_lists(request)
    try:
        query = read_query(typed, [home.area.label] if home else [])
    except BadQuery as error:
        return error_page(request, 400, f"That cannot be searched for: {error}.")
    text = without_near_me(typed)
    # A place that is named outweighs "nearby".
    asks_near = text != " ".join(typed.split()) and not query.names_a_place
    if asks_near:
        hits, misses = find_lists_near(text, home) if home else Results([], [])
    else:
        hits, misses = find_lists(text, home)
    items = find_items(text, hits, anywhere=not asks_near)
    local, near_entries = _in_area(request, home, text)
    is_answered = bool(hits or items or local["entries"] or local["clients"])
    is_elsewhere = query.where and not (home and query.where.startswith(home.area.name))
    data: Data = local | {
        "query": typed,
        "near": area_data(home.area) if home and asks_near else None,
        "place": query.where if query.names_a_place or not hits else None,
        "unmet": unmet_wishes(read_query(text), hits or misses),
        "lists": _lists(hits, home),
        "consensus": _consensus(text, hits),
        "items": items,
        "near_misses": {
            "entries": [] if is_answered or is_elsewhere else near_entries,
            "items": [] if is_answered or asks_near else items_like(text, query),
            "lists": [] if is_answered else _lists(misses, home),
        },
    }
    page = {"text": text, "is_answered": is_answered, "needs_area": asks_near and not home}
    page["has_near_misses"] = any(data["near_misses"].values())
    page["unmet_in_words"] = wishes_in_words(data["unmet"])
    page["table"] = data["consensus"] and shown_table(data["consensus"], STATISTICS)
    page["lists_to_index"] = sentence_model().lists_to_index()
    # "Best restaurants" asks for lists, whatever news there is of them.
    page["lists_lead"] = bool(query.k or query.wants)
    return respond(request, "lists/search.html", data, **page)


@live_page(ALL_LISTS)
def _all_lists(request: HttpRequest) -> HttpResponse:
    data = {"query": "", "consensus": None} | catalogue(request)
    return respond(request, "lists/catalogue.html", data)


def _in_area(
    request: HttpRequest, home: Neighbourhood | None, text: str
) -> tuple[Data, list[Data]]:
    """The area's sites and entries that match, and the entries that nearly do."""
    clients, ids, misses = find_entries(home, text) if home else ([], [], [])
    on_page, pages = paginate(request, ids, ENTRIES_ON_A_PAGE)
    found = {
        "clients": list(map(client_data, clients)),
        "entries": entries_data(on_page),
    }
    return found | {"pages": pages}, entries_data(misses[:NEAR_ENTRIES])


def _lists(hits: list[Hit], home: Neighbourhood | None) -> list[Data]:
    local = local_ids(hits, home)
    return [
        list_data(hit.list_id, hit.record, hit.k)
        | {"match": hit.to_dict()["match"], "local": hit.list_id in local}
        for hit in hits
    ]


def _consensus(text: str, hits: list[Hit]) -> Data | None:
    merged = consensus.merge(text, hits)
    if not merged["lists"][1:]:
        return None
    ids = {each["list_id"] for each in merged["lists"]}
    voters = [RankedList.from_dict(hit.record) for hit in hits if hit.list_id in ids]
    is_one_place = all(places_of(voter)[:1] == places_of(voters[0])[:1] for voter in voters)
    return merged | {
        "items": merged["items"][: merged["k"] or IN_CONSENSUS],
        "place": voters[0].location if is_one_place else None,
    }
