"""Choosing a town."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topkcrawl.clients.claims import active
from topkcrawl.knowledge.areas import Area, find_areas
from topkcrawl.knowledge.nearby import nearest_area
from topkcrawl.portal.responses import problem
from topkcrawl.portal.visitors import CHOSEN_AREA, Visitor, known_area

SUGGESTED_AREAS = 12


def choose(request: HttpRequest) -> HttpResponse:
    if not Visitor.of(request).may_choose:
        return problem(request, 403, "Your area comes from your network address.")
    if request.method != "POST":
        return picker(request)
    typed = request.POST.get("place", "").strip()
    if "latitude" in request.POST:
        choices = _at(request.POST["latitude"], request.POST.get("longitude", ""))
    else:
        choices = find_areas(typed)
    if len(choices) != 1:
        return picker(request, typed=typed, choices=choices, is_unknown=not choices)
    request.session[CHOSEN_AREA] = choices[0].id
    return redirect("front")


def _at(latitude: str, longitude: str) -> list[Area]:
    try:
        return list(filter(None, [nearest_area(float(latitude), float(longitude))]))
    except ValueError:
        return []


def picker(request: HttpRequest, **context: object) -> HttpResponse:
    ids = active().order_by("area_name").values_list("area", flat=True).distinct()
    served = list(filter(None, map(known_area, ids[:SUGGESTED_AREAS])))
    return render(request, "choose.html", context | {"served": served})
