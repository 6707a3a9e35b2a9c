"""An area's pages: its front page, its entries and its clients."""

from datetime import datetime
from functools import lru_cache
from threading import Lock
from zoneinfo import ZoneInfo

from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from topkcrawl.clients.models import Entry
from topkcrawl.portal import shown
from topkcrawl.portal.access import for_members, home_of
from topkcrawl.portal.models import FollowedClient
from topkcrawl.portal.responses import Data, answer, problem, wants_json
from topkcrawl.portal.views.places import picker
from topkcrawl.portal.visitors import Neighbourhood, Visitor
from topkcrawl.store.models import StoredList
from topkcrawl.store.reading import record_of

ON_FRONT_PAGE = 6
ON_A_PAGE = 48
MAX_PAGE = 100_000

_gathering = Lock()


def front(request: HttpRequest) -> HttpResponse:
    if not (home := Visitor.of(request).home):
        if wants_json(request):
            return answer(request, "", {"area": None, "sections": [], "clients": [], "lists": []})
        return picker(request)
    with _gathering:  # one request gathers them; those that arrive meanwhile find them cached
        sections = _sections(home)
    local = StoredList.objects.filter(local__client__in=home.client_ids).distinct()
    data = {
        "area": shown.area(home.area),
        "sections": sections,
        "clients": [shown.client(client) for client in home.clients().order_by("name")],
        "lists": [
            shown.list_summary(stored.pk, record_of(stored), 3)
            for stored in local.select_related("current").order_by("-pk")[:ON_FRONT_PAGE]
        ],
    }
    today = datetime.now(ZoneInfo(home.area.timezone)).date()
    # The cards are drawn once for everyone but operators, whose Hide buttons hold their own token.
    drawn_for = request.session.session_key if Visitor.of(request).is_operator else "everyone"
    return answer(request, "front.html", data, live=home.version, today=today, drawn_for=drawn_for)


@lru_cache(maxsize=256)
def _sections(home: Neighbourhood) -> list[Data]:
    """Every open page asks at once after a change; the key holds the area's version."""
    sections = []
    for kind, name in shown.KIND_NAMES.items():
        current = home.entries().filter(retired_at=None, kind=kind)
        if entries := shown.entries(_in_order(current, kind), ON_FRONT_PAGE):
            sections.append({"kind": kind, "name": name, "entries": entries})
    return sections


def _in_order(entries: QuerySet[Entry], kind: str | None) -> QuerySet[Entry]:
    if kind == "event":
        return entries.order_by(F("date").asc(nulls_last=True), "pk")
    return shown.newest(entries)


@for_members
def entries(request: HttpRequest) -> HttpResponse:
    if not (home := Visitor.of(request).home):
        return problem(request, 404, "Choose your area on the front page first.")
    data = {"area": shown.area(home.area)} | _page_of(request, home.entries())
    return answer(request, "entries.html", data, kinds=shown.KIND_NAMES, live=home.version)


@for_members
def client(request: HttpRequest, client_id: int) -> HttpResponse:
    home = home_of(request)
    found = get_object_or_404(home.clients(), pk=client_id)
    is_followed = FollowedClient.objects.filter(user__pk=request.user.pk, client=found).exists()
    data = {"client": shown.client(found), "following": is_followed}
    data |= _page_of(request, home.entries().filter(client=found))
    held = set(home.entries().filter(client=found).values_list("kind", flat=True).distinct())
    kinds = {kind: name for kind, name in shown.KIND_NAMES.items() if kind in held}
    return answer(request, "client.html", data, kinds=kinds, live=home.version)


def _page_of(request: HttpRequest, found: QuerySet[Entry]) -> Data:
    kind, past, number = (request.GET.get(name, "") for name in ("kind", "past", "page"))
    if kind and kind not in shown.KIND_NAMES:
        raise Http404
    page = min(max(int(number[:9]), 1), MAX_PAGE) if number.isdecimal() else 1
    found = (found.filter(kind=kind) if kind else found).filter(retired_at__isnull=not past)
    ordered = found.order_by("-retired_at", "pk") if past else _in_order(found, kind)
    rows = shown.entries(ordered, ON_A_PAGE + 1, (page - 1) * ON_A_PAGE)
    return {
        "kind": kind or None,
        "past": bool(past),
        "entries": rows[:ON_A_PAGE],
        "previous_page": page - 1 or None,
        "next_page": page + 1 if rows[ON_A_PAGE:] else None,
    }
