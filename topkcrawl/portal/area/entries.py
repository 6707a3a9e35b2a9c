"""Chooses the entries that a page shows: by kind and page number, or a fair few of each client."""

from collections import Counter
from math import ceil
from typing import Any

from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest

from topkcrawl.local.clients.models import Entry
from topkcrawl.portal.pagination import paginate
from topkcrawl.portal.responses import Data
from topkcrawl.portal.serializers import KIND_NAMES, entries_data

ON_A_PAGE = 48
NEWEST_FIRST = ("-first_seen", "pk")
SHARES = 3  # one client gets a third of the places


def in_order(entries: QuerySet[Entry], kind: str | None) -> QuerySet[Entry]:
    """Events by their date, and anything else newest first."""
    if kind == "event":
        return entries.order_by(F("date").asc(nulls_last=True), "pk")
    return entries.order_by(*NEWEST_FIRST)


def kinds_among(entries: QuerySet[Entry]) -> dict[str, str]:
    held = set(entries.values_list("kind", flat=True).distinct())
    return {kind: name for kind, name in KIND_NAMES.items() if kind in held}


def requested_entries(request: HttpRequest, found: QuerySet[Entry]) -> Data:
    """The page of entries that `kind`, `past` and `page` in the query ask for."""
    kind, past = request.GET.get("kind", ""), bool(request.GET.get("past"))
    if kind and kind not in KIND_NAMES:
        raise Http404
    found = (found.filter(kind=kind) if kind else found).filter(retired_at__isnull=not past)
    ordered = found.order_by("-retired_at", "pk") if past else in_order(found, kind)
    return {"kind": kind or None, "past": past} | page_of_entries(request, ordered)


def page_of_entries(request: HttpRequest, ordered: QuerySet[Entry]) -> Data:
    # The ids first: sorting whole rows and their joins is what takes the time.
    ids, pages = paginate(request, ordered.values_list("pk", flat=True), ON_A_PAGE)
    return {"entries": entries_data(list(ids)), "pages": pages}


def fair_share(ordered: QuerySet[Any], places: int) -> list[int]:
    """The ids of the first rows. A client gets over a third only if the others have no more.

    It queries again only when a client has had its share: ranking every row would be far slower.
    """
    share = ceil(places / SHARES)
    counts: Counter[int] = Counter()
    excess: dict[int, int] = {}  # by id: how far past its client's share a row is
    while sum(min(count, share) for count in counts.values()) < places:
        served = [client for client, count in counts.items() if count >= share]
        rows = list(ordered.exclude(client__in=served).values_list("pk", "client")[:places])
        for pk, client in rows:
            if pk not in excess:
                counts[client] += 1
                excess[pk] = max(counts[client] - share, 0)
        if len(rows) < places:
            break
    chosen = set(sorted(excess, key=excess.__getitem__)[:places])
    return [pk for pk in excess if pk in chosen]
