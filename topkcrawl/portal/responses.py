"""What all pages share: their JSON twin, their frame and their protective headers."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from topkcrawl.portal import geo
from topkcrawl.portal.visitors import Visitor

View = Callable[..., HttpResponseBase]
Data = dict[str, Any]
TOO_MANY = "Too many attempts. Try again in 15 minutes."
# Pictures come from the clients' own sites; nothing else comes from anywhere.
POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "img-src 'self' https: http: data:; form-action 'self'; base-uri 'none'; frame-ancestors {}"
)


def protect(respond: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path != "/healthz":
            request.get_host()  # refuses a name that is not the portal's
        response = respond(request)
        response.headers.setdefault("Content-Security-Policy", POLICY.format("'none'"))
        # Pages differ by the visitor's address, which no shared cache looks at.
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware


def frame(request: HttpRequest) -> Data:
    page: Data = {"visitor": Visitor.of(request), "geo_credit": geo.credit(settings.TOPK)}
    page["sends_mail"] = bool(settings.TOPK.smtp_url)
    # A page that redraws itself must not use up the messages that wait for the next one.
    return page | ({"messages": ()} if "X-Redraw" in request.headers else {})


def absolute(request: HttpRequest, path: str) -> str:
    root = settings.TOPK.public_url
    return f"{root}{path}" if root else request.build_absolute_uri(path)


def wants_json(request: HttpRequest) -> bool:
    return request.path.endswith(".json")


def answer(request: HttpRequest, template: str, data: Data, **for_html: Any) -> HttpResponse:
    """The same data as a page, or as JSON where the address ends in .json."""
    if wants_json(request):
        return JsonResponse(data, json_dumps_params={"ensure_ascii": False})
    twin = f"{request.path.rstrip('/') or '/index'}.json"
    watched = vars(request).get("watched")  # see freshness.watches
    return render(request, template, data | for_html | {"twin": twin, "watched": watched})


def problem(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if wants_json(request):
        return JsonResponse({"error": message}, status=status)
    return render(request, "problem.html", {"message": message}, status=status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 404, "There is no such page in your area.")


def too_many(request: HttpRequest) -> HttpResponse:
    return problem(request, 429, TOO_MANY)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, "Your account cannot open this page.")
