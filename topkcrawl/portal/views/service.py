"""The health check and the two static files."""

from importlib.resources import files

from django.db import Error, connection
from django.http import Http404, HttpRequest, HttpResponse

STATIC_TYPES = {"portal.css": "text/css", "portal.js": "text/javascript"}


def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return HttpResponse("the store does not answer\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


def static(request: HttpRequest, name: str) -> HttpResponse:
    if name not in STATIC_TYPES:
        raise Http404
    body = (files("topkcrawl.portal") / "static" / name).read_bytes()
    headers = {"Cache-Control": "max-age=600"}
    return HttpResponse(body, f"{STATIC_TYPES[name]}; charset=utf-8", headers=headers)
