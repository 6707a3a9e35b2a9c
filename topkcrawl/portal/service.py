"""The health check and the static files."""

from importlib.resources import files

from django.db import Error, connection
from django.http import Http404, HttpRequest, HttpResponse

STATIC = {file.name: file for file in (files("topkcrawl.portal") / "static").iterdir()}
STATIC_TYPES = {"css": "text/css", "js": "text/javascript"}


def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return HttpResponse("the store does not answer\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


def static(request: HttpRequest, name: str) -> HttpResponse:
    if name not in STATIC:
        raise Http404
    kind = f"{STATIC_TYPES[name.rpartition('.')[2]]}; charset=utf-8"
    return HttpResponse(STATIC[name].read_bytes(), kind, headers={"Cache-Control": "max-age=600"})
