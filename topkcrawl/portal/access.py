"""Who may open a page: a visitor with an area, a member, or an operator."""

from functools import wraps
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from topkcrawl.portal.actions import origin
from topkcrawl.portal.responses import View, problem, wants_json
from topkcrawl.portal.visitors import Neighbourhood, Visitor

# Each ends "Log in to ...". The key is the name of the route, or the first part of its path.
REASONS = {
    "account": "manage your account",
    "clients": "see everything from this site, and follow it",
    "download": "download this list",
    "entries": "see all of your area's news, offers and events",
    "follow_client": "follow this site",
    "follow_item": "follow this item",
    "follow_list": "follow this list",
    "following": "see what has changed in the lists and sites that you follow",
    "history": "see how this list has changed, download it and follow it",
    "operator": "run the portal. This needs an operator's account",
    "sites": "register your organisation's site, or manage it",
}
ENTRANCES = ("login", "logout", "signup", "password")
OPEN_TO_ALL = ("search", "lists", "items")


def home_of(request: HttpRequest) -> Neighbourhood:
    if not (home := Visitor.of(request).home):
        raise Http404
    return home


def member_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def for_members(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            return view(request, **arguments)
        if wants_json(request):
            return problem(request, 401, "Log in first.")
        return redirect(f"{reverse('login')}?{urlencode(_interrupted(request), safe='/')}")

    return checked


def for_operators(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not Visitor.of(request).is_operator:
            raise PermissionDenied
        return view(request, **arguments)

    return for_members(checked)


def reason_to_log_in(request: HttpRequest) -> str | None:
    why = request.GET.get("why")
    return why and REASONS.get(why, "go on")


def way_back(request: HttpRequest) -> dict[str, str]:
    """For templates: the query with which a link to log in or sign up leads back here."""
    query = {}
    if _section(request) in ENTRANCES:
        query = {key: request.GET[key] for key in ("next", "why") if key in request.GET}
    elif request.method == "GET" and request.get_full_path() != "/":
        query = {"next": request.get_full_path()}
    return {"way_back": f"?{urlencode(query, safe='/')}" if query else ""}


def after_logout(request: HttpRequest) -> dict[str, str]:
    """For templates: this page, if it is still there for one who has logged out."""
    stays = request.method == "GET" and _section(request) in OPEN_TO_ALL
    return {"after_logout": request.get_full_path() if stays else ""}


def _interrupted(request: HttpRequest) -> dict[str, str]:
    """A form can't be sent again after the login, so that returns to the form's page."""
    page = request.get_full_path()
    if request.method != "GET":
        page = urlsplit(origin(request, "/"))._replace(scheme="", netloc="").geturl()
    route = request.resolver_match and request.resolver_match.url_name
    return {"next": page, "why": route if route and route in REASONS else _section(request)}


def _section(request: HttpRequest) -> str:
    return request.path.split("/")[1]
