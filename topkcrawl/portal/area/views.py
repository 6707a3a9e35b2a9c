"""An area's pages: its front page, its entries and its clients."""

from datetime import datetime
from functools import lru_cache
from itertools import islice
from threading import Lock
from zoneinfo import ZoneInfo

from django.db.models import Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from topkcrawl.local.clients.models import Entry, LocalList
from topkcrawl.portal.area.entries import fair_share, in_order, kinds_among, requested_entries
from topkcrawl.portal.area.town_lists import lists_about
from topkcrawl.portal.area.town_views import town_picker
from topkcrawl.portal.live import LOCAL_LISTS, NO_LISTS, live_page
from topkcrawl.portal.responses import Data, error_page, respond, wants_json
from topkcrawl.portal.serializers import KIND_NAMES, area_data, client_data, entries_data, list_data
from topkcrawl.portal.visitors import Neighbourhood, Visitor
from topkcrawl.store.lists import record_of
from topkcrawl.store.models import StoredList

ON_FRONT_PAGE = 6

_sections_lock = Lock()


@live_page(LOCAL_LISTS)
def front(request: HttpRequest) -> HttpResponse:
    if not (home := Visitor.of(request).home):
        empty: Data = {"area": None, "sections": [], "clients": [], "lists": [], "town_lists": []}
        return respond(request, "", empty) if wants_json(request) else town_picker(request)
    with _sections_lock:  # one request builds them; those that arrive meanwhile find them cached
        sections = _sections(home)
    data = {
        "area": area_data(home.area),
        "sections": sections,
        "clients": [client_data(client) for client in home.clients().order_by("name")],
        **_local_lists(home),
    }
    today = datetime.now(ZoneInfo(home.area.timezone)).date()
    # The cards are drawn once for everyone but operators, whose Hide buttons hold their own token.
    reader = request.session.session_key if Visitor.of(request).is_operator else "everyone"
    return respond(request, "area/front.html", data, today=today, key=f"{home.version} {reader}")


@lru_cache(maxsize=256)
def _sections(home: Neighbourhood) -> list[Data]:
    """The latest entries by kind. Cached by the area's version, as open pages all ask at once."""
    sections = []
    for kind, name in KIND_NAMES.items():
        current = home.entries().filter(retired_at=None, kind=kind)
        if entries := entries_data(fair_share(in_order(current, kind), ON_FRONT_PAGE)):
            sections.append({"kind": kind, "name": name, "entries": entries})
    return sections


def _local_lists(home: Neighbourhood) -> Data:
    """The `lists` that the area's sites publish, and other sites' `town_lists` about it."""
    local = LocalList.objects.filter(client__in=home.client_ids)
    once_each = local.filter(pk__in=local.values("list").annotate(first=Min("pk")).values("first"))
    ids = fair_share(once_each.order_by("-list"), ON_FRONT_PAGE)
    chosen = StoredList.objects.filter(local__in=ids).select_related("current").order_by("-pk")
    others = (stored for stored in lists_about(home.area) if stored not in chosen)
    return {
        key: [list_data(stored.pk, record_of(stored), 3) for stored in islice(lists, ON_FRONT_PAGE)]
        for key, lists in (("lists", chosen), ("town_lists", others))
    }


@live_page(NO_LISTS)
def entries(request: HttpRequest) -> HttpResponse:
    if not (home := Visitor.of(request).home):
        return error_page(request, 404, "Choose your area on the front page first.")
    data = {"area": area_data(home.area)} | requested_entries(request, home.entries())
    return respond(request, "area/entries.html", data, kinds=KIND_NAMES)


@live_page(NO_LISTS)
def client(request: HttpRequest, client_id: int) -> HttpResponse:
    visitor = Visitor.of(request)
    found = get_object_or_404(visitor.clients(), pk=client_id)
    own = Entry.objects.filter(client=found, hidden=False)
    data = {"client": client_data(found), "following": client_id in visitor.followed_clients}
    data |= requested_entries(request, own)
    return respond(request, "area/client.html", data, kinds=kinds_among(own))
