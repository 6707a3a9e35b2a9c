"""An area's pages: its front page, its entries and its clients."""

from datetime import datetime
from functools import lru_cache
from threading import Lock
from zoneinfo import ZoneInfo

from django.db.models import Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from topkcrawl.local.clients.models import LocalList
from topkcrawl.portal import serializers
from topkcrawl.portal.access import for_members, home_of
from topkcrawl.portal.area.entries import chosen_entries, in_order, kinds_among
from topkcrawl.portal.area.fair_share import fair_ids
from topkcrawl.portal.area.town_views import picker
from topkcrawl.portal.freshness import LOCAL, NO_LISTS, watches
from topkcrawl.portal.models import FollowedClient
from topkcrawl.portal.responses import Data, answer, problem, wants_json
from topkcrawl.portal.visitors import Neighbourhood, Visitor
from topkcrawl.store.models import StoredList
from topkcrawl.store.reading import record_of

ON_FRONT_PAGE = 6

_gathering = Lock()


@watches(LOCAL)
def front(request: HttpRequest) -> HttpResponse:
    if not (home := Visitor.of(request).home):
        if wants_json(request):
            return answer(request, "", {"area": None, "sections": [], "clients": [], "lists": []})
        return picker(request)
    with _gathering:  # one request gathers them; those that arrive meanwhile find them cached
        sections = _sections(home)
    data = {
        "area": serializers.area(home.area),
        "sections": sections,
        "clients": [serializers.client(client) for client in home.clients().order_by("name")],
        "lists": [
            serializers.list_summary(stored.pk, record_of(stored), 3)
            for stored in _local_lists(home)
        ],
    }
    today = datetime.now(ZoneInfo(home.area.timezone)).date()
    # The cards are drawn once for everyone but operators, whose Hide buttons hold their own token.
    drawn_for = request.session.session_key if Visitor.of(request).is_operator else "everyone"
    drawn = f"{home.version} {drawn_for}"
    return answer(request, "area/front.html", data, today=today, drawn=drawn)


@lru_cache(maxsize=256)
def _sections(home: Neighbourhood) -> list[Data]:
    """Every open page asks at once after a change; the key holds the area's version."""
    sections = []
    for kind, name in serializers.KIND_NAMES.items():
        current = home.entries().filter(retired_at=None, kind=kind)
        if entries := serializers.entries_by_id(fair_ids(in_order(current, kind), ON_FRONT_PAGE)):
            sections.append({"kind": kind, "name": name, "entries": entries})
    return sections


def _local_lists(home: Neighbourhood) -> list[StoredList]:
    ties = LocalList.objects.filter(client__in=home.client_ids)
    once_each = ties.filter(pk__in=ties.values("list").annotate(first=Min("pk")).values("first"))
    chosen = StoredList.objects.filter(
        local__in=fair_ids(once_each.order_by("-list"), ON_FRONT_PAGE)
    )
    return list(chosen.select_related("current").order_by("-pk"))


@for_members
@watches(NO_LISTS)
def entries(request: HttpRequest) -> HttpResponse:
    if not (home := Visitor.of(request).home):
        return problem(request, 404, "Choose your area on the front page first.")
    data = {"area": serializers.area(home.area)} | chosen_entries(request, home.entries())
    return answer(request, "area/entries.html", data, kinds=serializers.KIND_NAMES)


@for_members
@watches(NO_LISTS)
def client(request: HttpRequest, client_id: int) -> HttpResponse:
    home = home_of(request)
    found = get_object_or_404(home.clients(), pk=client_id)
    is_followed = FollowedClient.objects.filter(user__pk=request.user.pk, client=found).exists()
    data = {"client": serializers.client(found), "following": is_followed}
    data |= chosen_entries(request, home.entries().filter(client=found))
    kinds = kinds_among(home.entries().filter(client=found))
    return answer(request, "area/client.html", data, kinds=kinds)
