"""The town picker, with which a visitor chooses their area."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme, urlencode

from topkcrawl.extraction.knowledge.areas import Area
from topkcrawl.extraction.knowledge.nearby import nearest_area
from topkcrawl.extraction.knowledge.suggestions import meant_areas, suggested_areas
from topkcrawl.local.clients.claims import active
from topkcrawl.portal.responses import error_page, respond
from topkcrawl.portal.serializers import area_data
from topkcrawl.portal.visitors import Visitor, known_area

SERVED_AREAS = 12
SUGGESTIONS = 8


def choose(request: HttpRequest) -> HttpResponse:
    visitor = Visitor.of(request)
    if visitor.area and not visitor.may_choose:
        why = f"Your area, {visitor.area.label}, comes from your network address"
        return error_page(request, 403, f"{why}. This portal does not let you choose another.")
    if request.method != "POST":
        typed = request.GET.get("q", "").strip()
        return town_picker(request, typed, suggested_areas(typed, SUGGESTIONS))
    typed = request.POST.get("place", "").strip()
    if "latitude" in request.POST:
        choices = _town_at(request.POST["latitude"], request.POST.get("longitude", ""))
    else:
        choices = meant_areas(typed)
    if not choices:
        return town_picker(request, typed, suggested_areas(typed, SUGGESTIONS), is_unknown=True)
    if choices[1:]:
        return town_picker(request, typed, choices)
    visitor.choose(choices[0])
    messages.success(request, f"Your area is now {choices[0].label}.")
    return redirect(_next_page(request) or "front")


def _town_at(latitude: str, longitude: str) -> list[Area]:
    try:
        return list(filter(None, [nearest_area(float(latitude), float(longitude))]))
    except ValueError:
        return []


def _next_page(request: HttpRequest) -> str:
    path = request.GET.get("next", "")
    return path if path.startswith("/") and url_has_allowed_host_and_scheme(path, None) else ""


def town_picker(
    request: HttpRequest, typed: str = "", choices: Sequence[Area] = (), *, is_unknown: bool = False
) -> HttpResponse:
    ids = active().order_by("area_name").values_list("area", flat=True).distinct()
    served = filter(None, map(known_area, ids[:SERVED_AREAS]))
    data = {
        "choices": list(map(area_data, choices)),
        "served": list(map(area_data, served)),
    }
    onward = f"?{urlencode({'next': path})}" if (path := _next_page(request)) else ""
    page = {"typed": typed, "is_unknown": is_unknown, "onward": onward}
    return respond(request, "area/choose.html", data, **page)
