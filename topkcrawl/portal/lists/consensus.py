"""The page of a query's whole consensus, on which its sources are chosen, and its downloads."""

from io import BytesIO

from django.http import Http404, HttpRequest, HttpResponse

from topkcrawl.api.store_calls import read_selection
from topkcrawl.errors import BadInput
from topkcrawl.exporters.consensus import write_consensus
from topkcrawl.exporters.consensus_table import shown_table
from topkcrawl.exporters.csv import CsvExporter
from topkcrawl.exporters.html import HtmlExporter
from topkcrawl.exporters.markdown import MarkdownExporter
from topkcrawl.portal.lists.views import attachment
from topkcrawl.portal.responses import Data, error_page, respond, wants_json
from topkcrawl.search.consensus import find_consensus
from topkcrawl.search.query import BadQuery

DOWNLOADS = {
    "csv": ("CSV", CsvExporter, "text/csv"),
    "html": ("Page with chart", HtmlExporter, "text/html"),
    "md": ("Markdown", MarkdownExporter, "text/markdown"),
}


def consensus(request: HttpRequest) -> HttpResponse:
    typed, found, problem = _typed(request), None, None
    try:
        found = _found(typed)
    except (BadInput, BadQuery) as error:
        problem = str(error)
    if problem and wants_json(request):
        return error_page(request, 400, problem)
    page: Data = {"typed": typed, "problem": problem, "table": found and shown_table(found)}
    page["downloads"] = [(ending, name) for ending, (name, *_) in DOWNLOADS.items()]
    data = {"query": typed["q"], "consensus": found}
    response = respond(request, "lists/consensus.html", data, **page)
    response.status_code = 400 if problem else 200
    return response


def download(request: HttpRequest, ending: str) -> HttpResponse:
    try:
        found = _found(_typed(request)) if ending in DOWNLOADS else None
    except (BadInput, BadQuery) as error:
        return error_page(request, 400, f"That cannot be searched for: {error}.")
    if not found or not found["items"]:
        raise Http404
    (_, exporter, content_type), file = DOWNLOADS[ending], BytesIO()
    write_consensus(found, file, exporter)
    headers = {"Content-Disposition": attachment(found["query"], "consensus", ending)}
    return HttpResponse(file.getvalue(), f"{content_type}; charset=utf-8", headers=headers)


def _typed(request: HttpRequest) -> dict[str, str]:
    names = ("q", "near", "site", "exclude_site", "since")
    return {n: ", ".join(request.GET.getlist(n)).replace("\0", "").strip() for n in names}


def _found(typed: dict[str, str]) -> Data | None:
    selection = read_selection([typed["site"]], [typed["exclude_site"]], typed["since"])
    return find_consensus(typed["q"], near=[typed["near"][:100]], selection=selection)
