"""The ways in which a view answers: a page or its JSON, an error, a question, or the way back."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote, urldefrag, urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from topkcrawl.portal.http_api.limits import PREFIX as API_PREFIX

View = Callable[..., HttpResponseBase]
Data = dict[str, Any]
TOO_MANY = "Too many attempts. Try again in 15 minutes."
CONTENT_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors {}"
)
FIELDS_NOT_RESENT = ("ask", "back", "csrfmiddlewaretoken")


def wants_json(request: HttpRequest) -> bool:
    return request.path.endswith(".json") or request.path.startswith(API_PREFIX)


def respond(request: HttpRequest, template: str, data: Data, **for_html: Any) -> HttpResponse:
    """Renders `data` as a page, or as JSON if the path ends in .json."""
    if wants_json(request):
        return JsonResponse(data, json_dumps_params={"ensure_ascii": False})
    twin = f"{request.path.rstrip('/') or '/index'}.json"
    watched = vars(request).get("watched")  # see live.live_page
    return render(request, template, data | for_html | {"twin": twin, "watched": watched})


def error_page(request: HttpRequest, status: int, message: str, **for_html: Any) -> HttpResponse:
    if wants_json(request):
        return JsonResponse({"error": message}, status=status)
    return render(request, "problem.html", {"message": message, **for_html}, status=status)


def go_back(
    request: HttpRequest, message: str, fallback: str, level: int = messages.SUCCESS, undo: str = ""
) -> HttpResponse:
    """Returns to the form's page with a message, which has an Undo button if `undo` is a path.

    A form keeps the user's place with a fragment in its `action`, which survives the redirect.
    """
    messages.add_message(request, level, message, extra_tags=undo)
    return redirect(form_page(request, fallback))


def must_confirm(request: HttpRequest) -> bool:
    """Whether the form sent `ask`, the id of the part to return to. Programs leave it out."""
    return "ask" in request.POST


def confirm(
    request: HttpRequest, question: str, consequence: str, button: str, fallback: str, **more: Any
) -> HttpResponse:
    """Asks a question, on a page whose button sends the same form again without `ask`."""
    back = urldefrag(form_page(request, fallback)).url
    part = quote(request.POST["ask"], safe="")
    fields = [field for field in request.POST.lists() if field[0] not in FIELDS_NOT_RESENT]
    page = {"question": question, "consequence": consequence, "button": button, "fields": fields}
    page["back"] = f"{back}#{part}" if part else back
    return render(request, "confirm.html", page | more)


def form_page(request: HttpRequest, fallback: str) -> str:
    """The address of the portal's page from which the form was sent, or else `fallback`."""
    back = request.POST.get("back") or request.headers.get("Referer", "")
    return back if is_own_page(request, back) else fallback


def is_own_page(request: HttpRequest, url: str) -> bool:
    hosts = {request.get_host(), urlsplit(settings.TOPK.public_url or "").netloc}
    return "/" in url and url_has_allowed_host_and_scheme(url, hosts)


def absolute_url(request: HttpRequest, path: str) -> str:
    root = settings.TOPK.public_url
    return f"{root}{path}" if root else request.build_absolute_uri(path)
