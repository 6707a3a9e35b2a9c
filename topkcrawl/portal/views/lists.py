"""Searching the top-k lists, and one list's page."""

import json
from io import BytesIO
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from topkcrawl.clients.models import LocalList
from topkcrawl.exporters.csv import CsvExporter
from topkcrawl.exporters.markdown import MarkdownExporter
from topkcrawl.portal import chart, shown
from topkcrawl.portal.access import for_members
from topkcrawl.portal.models import FollowedList
from topkcrawl.portal.responses import Data, answer, problem
from topkcrawl.portal.visitors import Visitor
from topkcrawl.records import timestamp
from topkcrawl.store.history import change_as_json
from topkcrawl.store.models import Change, StoredList, Version
from topkcrawl.store.reading import record_of
from topkcrawl.store.search import consensus, matching
from topkcrawl.store.search.query import BadQuery
from topkcrawl.store.wording import agreement_in_words

PREVIEWED = 5
IN_CONSENSUS = 10
RECENT_LISTS = 9
RECENT_CHANGES = 40
DOWNLOADS = {"csv": (CsvExporter, "text/csv"), "md": (MarkdownExporter, "text/markdown")}


def search(request: HttpRequest) -> HttpResponse:
    query, home = request.GET.get("q", "").replace("\0", "").strip(), Visitor.of(request).home
    if not query:
        recent = StoredList.objects.select_related("current").order_by("-pk")[:RECENT_LISTS]
        lists = [shown.list_summary(stored.pk, record_of(stored), PREVIEWED) for stored in recent]
        return answer(request, "search.html", {"query": "", "lists": lists, "consensus": None})
    try:
        hits = matching.search(query, near=[home.area.label] if home else [])
    except BadQuery as error:
        return problem(request, 400, f"That cannot be searched for: {error}.")
    ties = LocalList.objects.filter(client__in=home.client_ids if home else ())
    local = set(ties.filter(list__in=[h.list_id for h in hits]).values_list("list", flat=True))
    hits.sort(key=lambda hit: hit.list_id not in local)
    merged = consensus.merge(hits)
    merged["summary"] = agreement_in_words(merged)
    merged["items"] = merged["items"][: merged["k"] or IN_CONSENSUS]
    lists = [
        shown.list_summary(hit.list_id, hit.record, hit.k or PREVIEWED)
        | {"match": hit.to_dict()["match"], "local": hit.list_id in local}
        for hit in hits
    ]
    data = {"query": query, "lists": lists, "consensus": merged if merged["lists"][1:] else None}
    return answer(request, "search.html", data)


def ranked_list(request: HttpRequest, list_id: int) -> HttpResponse:
    stored = get_object_or_404(StoredList.objects.select_related("current"), pk=list_id)
    record = record_of(stored)
    data: Data = {"list": record, "history": None, "changes": None, "following": False}
    if request.user.is_authenticated:
        versions = Version.objects.filter(list=stored).order_by("-pk")[: chart.VERSIONS]
        changes = Change.objects.filter(list=stored).select_related("list").order_by("-at", "pk")
        data |= {
            "history": chart.rank_history(
                [(timestamp(v.at), json.loads(v.record)) for v in list(versions)[::-1]]
            ),
            "changes": list(map(change_as_json, changes[:RECENT_CHANGES])),
            "following": FollowedList.objects.filter(user=request.user, list=stored).exists(),
        }
    drawn = data["history"] and chart.lay_out(data["history"])
    table = _table(record, request.GET.get("sort", "0"))
    return answer(request, "list.html", data, list_id=list_id, chart=drawn, table=table)


def _table(record: Data, sort: str) -> Data:
    """`sort` is a column's position, with a minus for descending. Empty cells come last."""
    names = ["Rank", "Name", *(column["name"] for column in record["schema"])]
    rows = [
        {"item": item, "cells": [item["attributes"].get(name) for name in names[2:]]}
        for item in record["items"]
    ]
    positions = list(map(str, range(len(names))))
    column = int(sort.lstrip("-")) if sort.lstrip("-") in positions else 0
    is_descending = sort.startswith("-")

    def key(row: Data) -> tuple[bool, bool, Any]:
        own = [{"value": row["item"]["rank"]}, {"text": row["item"]["name"]}, *row["cells"]]
        cell = own[column] or {}
        value = cell.get("text", "").casefold() if cell.get("value") is None else cell["value"]
        value = value if cell.get("base_value") is None else cell["base_value"]
        return (not cell) != is_descending, isinstance(value, str) != is_descending, value

    order = "descending" if is_descending else "ascending"
    columns = [
        {
            "name": name,
            "order": order if at == column else None,
            "sort": f"-{at}" if at == column and not is_descending else str(at),
        }
        for at, name in enumerate(names)
    ]
    return {"columns": columns, "rows": sorted(rows, key=key, reverse=is_descending)}


@for_members
def download(request: HttpRequest, list_id: int, ending: str) -> HttpResponse:
    if ending not in DOWNLOADS:
        raise Http404
    record = record_of(get_object_or_404(StoredList, pk=list_id))
    (exporter_class, content_type), file = DOWNLOADS[ending], BytesIO()
    exporter = exporter_class(file, encoding="utf-8")
    exporter.start_exporting()
    exporter.export_item(record)
    exporter.finish_exporting()
    headers = {"Content-Disposition": f'attachment; filename="list-{list_id}.{ending}"'}
    return HttpResponse(file.getvalue(), f"{content_type}; charset=utf-8", headers=headers)
