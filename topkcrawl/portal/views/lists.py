"""One list's page."""

import json
from io import BytesIO
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from topkcrawl.exporters.csv import CsvExporter
from topkcrawl.exporters.markdown import MarkdownExporter
from topkcrawl.portal import chart
from topkcrawl.portal.access import for_members
from topkcrawl.portal.models import FollowedList
from topkcrawl.portal.responses import Data, answer
from topkcrawl.portal.updates import recent_updates
from topkcrawl.records import timestamp
from topkcrawl.store.history import change_as_json
from topkcrawl.store.models import Change, StoredList, Version
from topkcrawl.store.reading import record_of

RECENT_CHANGES = 40
DOWNLOADS = {"csv": (CsvExporter, "text/csv"), "md": (MarkdownExporter, "text/markdown")}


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
            "updates": recent_updates(stored),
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
