"""Entries in numbered pages, by kind, live or past. `_entries.html` shows them."""

from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest

from topkcrawl.local.clients.models import Entry
from topkcrawl.portal import serializers
from topkcrawl.portal.pagination import page_of
from topkcrawl.portal.responses import Data, wants_json

ON_A_PAGE = 48
MAX_PAGE_DIGITS = 9


def in_order(entries: QuerySet[Entry], kind: str | None) -> QuerySet[Entry]:
    if kind == "event":
        return entries.order_by(F("date").asc(nulls_last=True), "pk")
    return serializers.newest(entries)


def kinds_among(entries: QuerySet[Entry]) -> dict[str, str]:
    held = set(entries.values_list("kind", flat=True).distinct())
    return {kind: name for kind, name in serializers.KIND_NAMES.items() if kind in held}


def chosen_entries(request: HttpRequest, found: QuerySet[Entry]) -> Data:
    """Those that `kind`, `past` and `page` in the query ask for."""
    kind, past = request.GET.get("kind", ""), bool(request.GET.get("past"))
    if kind and kind not in serializers.KIND_NAMES:
        raise Http404
    found = (found.filter(kind=kind) if kind else found).filter(retired_at__isnull=not past)
    ordered = found.order_by("-retired_at", "pk") if past else in_order(found, kind)
    return {"kind": kind or None, "past": past} | entry_page(request, ordered)


def entry_page(request: HttpRequest, ordered: QuerySet[Entry]) -> Data:
    rows, pages = page_of(request, ordered, ON_A_PAGE)
    number, asked = pages["number"], request.GET.get("page", "")[:MAX_PAGE_DIGITS]
    # A person is shown the last page, but a program may count on until one is empty.
    if wants_json(request) and asked.isdecimal() and int(asked) > number:
        rows, number = ordered.none(), int(asked)
    return {
        "entries": serializers.entries(rows, ON_A_PAGE),
        "previous_page": number - 1 or None,
        "next_page": number + 1 if pages["next"] else None,
        "pages": pages,
    }
