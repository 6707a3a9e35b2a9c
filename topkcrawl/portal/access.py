"""Who may open a page: a visitor with an area, a member, or an operator."""

from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase

from topkcrawl.portal.responses import View, problem, wants_json
from topkcrawl.portal.visitors import Neighbourhood, Visitor


def home_of(request: HttpRequest) -> Neighbourhood:
    if not (home := Visitor.of(request).home):
        raise Http404
    return home


def for_members(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            return view(request, **arguments)
        if wants_json(request):
            return problem(request, 401, "Log in first.")
        return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")

    return checked


def for_operators(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not Visitor.of(request).is_operator:
            raise PermissionDenied
        return view(request, **arguments)

    return for_members(checked)
