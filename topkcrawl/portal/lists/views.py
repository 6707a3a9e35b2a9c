"""One list's page, and its downloads."""

import re
from io import BytesIO
from urllib.parse import quote

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from topkcrawl.escaping import without_controls
from topkcrawl.exporters.csv import CsvExporter, TableExporter
from topkcrawl.exporters.markdown import MarkdownExporter
from topkcrawl.portal.access import for_members
from topkcrawl.portal.following.updates import recent_updates
from topkcrawl.portal.freshness import watches
from topkcrawl.portal.lists import chart, ranks
from topkcrawl.portal.lists.table import Table
from topkcrawl.portal.models import FollowedList
from topkcrawl.portal.responses import Data, answer, wants_json
from topkcrawl.store.history import change_as_json, for_showing
from topkcrawl.store.models import Change, StoredList
from topkcrawl.store.reading import record_of

RECENT_CHANGES = 40
DOWNLOADS = {"csv": (CsvExporter, "text/csv"), "md": (MarkdownExporter, "text/markdown")}
# What file systems refuse, and the marks that turn the direction of writing.
NOT_IN_FILE_NAMES = re.compile(r'[\s"*/:;<>?\\|\u202a-\u202e\u2066-\u2069]+')
FILE_NAME_BYTES = 180


@watches("{list_id}")
def ranked_list(request: HttpRequest, list_id: int) -> HttpResponse:
    stored = get_object_or_404(StoredList.objects.select_related("current"), pk=list_id)
    table = Table(record_of(stored), request.GET.get("sort", ""))
    data: Data = {"list": table.record, "order": [item["rank"] for item in table.items]}
    data |= {"history": None, "leaders": None, "changes": None, "following": False}
    if request.user.is_authenticated:
        changes = for_showing(Change.objects.filter(list=stored)).order_by("-at", "pk")
        data |= {
            "history": ranks.latest_versions(stored) if wants_json(request) else None,
            "leaders": ranks.leaders_over_time(stored),
            "changes": list(map(change_as_json, changes[:RECENT_CHANGES])),
            "updates": recent_updates(stored),
            "following": FollowedList.objects.filter(user=request.user, list=stored).exists(),
        }
    drawn = data["leaders"] and chart.lay_out(data["leaders"])
    # Other reasons may name an address, which is for the operator alone.
    doubt = stored.stale_reason if stored.doubted_since else None
    shown = {"chart": drawn, "table": table.laid_out(), "doubt": doubt}
    return answer(request, "lists/list.html", data, list_id=list_id, **shown)


@for_members
def download(request: HttpRequest, list_id: int, ending: str) -> HttpResponse:
    if ending not in DOWNLOADS:
        raise Http404
    record = record_of(get_object_or_404(StoredList, pk=list_id))
    (exporter_class, content_type), file = DOWNLOADS[ending], BytesIO()
    if ending == "csv" and request.GET.get("columns") == "shown":
        exporter_class = TableExporter
    exporter = exporter_class(file, encoding="utf-8")
    exporter.start_exporting()
    exporter.export_item(record | {"items": Table(record, request.GET.get("sort", "")).items})
    exporter.finish_exporting()
    headers = {"Content-Disposition": _attachment(record["title"], f"list-{list_id}", ending)}
    return HttpResponse(file.getvalue(), f"{content_type}; charset=utf-8", headers=headers)


def _attachment(title: str, fallback: str, ending: str) -> str:
    """Browsers take the second name; programs such as curl know only the first, in ASCII."""
    name = NOT_IN_FILE_NAMES.sub(" ", without_controls(title))
    name = name.encode()[:FILE_NAME_BYTES].decode(errors="ignore").strip(" .-") or fallback
    plain = name if name.isascii() else fallback
    return f"attachment; filename=\"{plain}.{ending}\"; filename*=UTF-8''{quote(name)}.{ending}"
