"""The page of one list, its downloads, and the page of one item."""

import re
from io import BytesIO
from urllib.parse import quote

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from topkcrawl.escaping import without_controls
from topkcrawl.exporters.csv import CsvExporter, TableExporter
from topkcrawl.exporters.markdown import MarkdownExporter
from topkcrawl.portal.following.follows import item_follows
from topkcrawl.portal.following.updates import recent_updates
from topkcrawl.portal.lists import chart, ranks
from topkcrawl.portal.lists.table import Table
from topkcrawl.portal.live import ALL_LISTS, live_page
from topkcrawl.portal.models import FollowedList
from topkcrawl.portal.pagination import paginate
from topkcrawl.portal.responses import Data, error_page, respond
from topkcrawl.portal.visitors import Visitor
from topkcrawl.records import heading_of
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.entities.standing import standing_by_id
from topkcrawl.store.lists import lists_at, record_of
from topkcrawl.store.models import StoredList
from topkcrawl.store.saving import LEFT_THE_PAGE

ROWS_ON_A_PAGE = 25
DOWNLOADS = {"csv": (CsvExporter, "text/csv"), "md": (MarkdownExporter, "text/markdown")}
# What file systems refuse, and the marks that turn the direction of writing.
NOT_IN_FILE_NAMES = re.compile(r'[\s"*/:;<>?\\|\u202a-\u202e\u2066-\u2069]+')
FILE_NAME_BYTES = 180


@live_page("{list_id}")
def ranked_list(request: HttpRequest, list_id: int) -> HttpResponse:
    stored = get_object_or_404(StoredList.objects.select_related("current"), pk=list_id)
    table = Table(record_of(stored), request.GET.get("sort", ""))
    data: Data = {"list": table.record, "order": [item["rank"] for item in table.items]}
    data["page_lists"] = _page_lists(stored)
    data |= {"leaders": None, "following": False}
    if request.user.is_authenticated:
        data["leaders"], data["updates"] = ranks.leaders_over_time(stored), recent_updates(stored)
        data["following"] = FollowedList.objects.filter(user=request.user, list=stored).exists()
    drawn = data["leaders"] and chart.lay_out(data["leaders"], Visitor.of(request).zone)
    page = {"chart": drawn, "table": table.lay_out(), "site": stored.site}
    # Other reasons may name an address, which is for the operator alone.
    is_public = stored.doubted_since or stored.stale_reason == LEFT_THE_PAGE
    doubt = stored.stale_reason if is_public else None
    return respond(request, "lists/list.html", data, list_id=list_id, doubt=doubt, **page)


def _page_lists(stored: StoredList) -> list[Data]:
    """All the lists of its page, the main one first, if there are several."""
    rows = lists_at(stored.url).values_list("pk", "title", "current__section")
    lists = [{"list_id": pk, "title": title, "section": section} for pk, title, section in rows]
    return lists if len(lists) > 1 else []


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
    headers = {"Content-Disposition": attachment(heading_of(record), f"list-{list_id}", ending)}
    return HttpResponse(file.getvalue(), f"{content_type}; charset=utf-8", headers=headers)


def attachment(title: str, fallback: str, ending: str) -> str:
    """The header that names a download: in ASCII for programs such as curl, and for browsers."""
    name = NOT_IN_FILE_NAMES.sub(" ", without_controls(title))
    name = name.encode()[:FILE_NAME_BYTES].decode(errors="ignore").strip(" .-") or fallback
    plain = name if name.isascii() else fallback
    return f"attachment; filename=\"{plain}.{ending}\"; filename*=UTF-8''{quote(name)}.{ending}"


@live_page(ALL_LISTS)
def item(request: HttpRequest, entity: str) -> HttpResponse:
    if not (found := standing_by_id(entity, with_namesakes=True)):
        return error_page(request, 404, "No list has or had such an item.")
    user = request.user.pk
    is_followed = user is not None and found["entity"] in item_follows(user, Entities())
    page: Data = {"other_names": [name for name in found["names"] if name != found["name"]]}
    cells = {"price": found["prices"], "rating": found["ratings"]}
    page["facts"] = {role: own[0]["text"] for role, own in cells.items() if own}
    page["places"], page["list_pages"] = paginate(request, found["lists"], ROWS_ON_A_PAGE)
    history = found["history"][::-1]
    page["history"], page["history_pages"] = paginate(request, history, ROWS_ON_A_PAGE, "history")
    return respond(request, "lists/item.html", {"item": found, "following": is_followed}, **page)
