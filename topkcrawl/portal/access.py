"""Who may open a page, and the way to the login and back. urls.py applies these checks."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import resolve, reverse

from topkcrawl.portal.responses import View, error_page, form_page, wants_json

# Each ends "Log in to ...". The key is the name of the route, or the first part of its path.
LOGIN_REASONS = {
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
LOGIN_SECTIONS = ("login", "logout", "signup", "password")
FOLLOW_ROUTES = ("follow_client", "follow_item", "follow_list")
WANTS_TO_FOLLOW = "wants_to_follow"  # in the session: the path of the form that led to the login
PUBLIC_SECTIONS = ("search", "lists", "items")


def logged_in_user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def members(view: View, must_be_operator: bool = False) -> View:
    """Restricts a view to those who are logged in, and sends anyone else to the login."""

    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_authenticated and wants_json(request):
            return error_page(request, 401, "Log in first.")
        if not request.user.is_authenticated:
            return redirect(_login_url(request))
        if must_be_operator and not logged_in_user(request).is_staff:
            return error_page(request, 403, "Your account cannot open this page.")
        return view(request, **arguments)

    return checked


def operators(view: View) -> View:
    return members(view, must_be_operator=True)


def way_back(request: HttpRequest) -> str:
    """The query string with which a link to log in or sign up leads back to this page."""
    query = {}
    if _section(request) in LOGIN_SECTIONS:
        query = {key: request.GET[key] for key in ("next", "why") if key in request.GET}
    elif request.method == "GET" and request.get_full_path() != "/":
        query = {"next": request.get_full_path()}
    return f"?{urlencode(query, safe='/')}" if query else ""


def follow_after_login(request: HttpRequest) -> None:
    """Follows what the visitor asked to, unless they left that login and came by another."""
    path = request.session.pop(WANTS_TO_FOLLOW, None)
    if path and request.GET.get("why") == (route := resolve(path)).url_name:
        with suppress(Http404):
            route.func(request, **route.kwargs)


def page_after_logout(request: HttpRequest) -> str:
    """This page's path, if it can be seen without a login."""
    stays = request.method == "GET" and _section(request) in PUBLIC_SECTIONS
    return request.get_full_path() if stays else ""


def _login_url(request: HttpRequest) -> str:
    page = request.get_full_path()
    if request.method != "GET":  # the login leads back to the form's page
        page = urlsplit(form_page(request, "/"))._replace(scheme="", netloc="").geturl()
    route = request.resolver_match and request.resolver_match.url_name
    if route in FOLLOW_ROUTES and "stop" not in request.POST:
        request.session[WANTS_TO_FOLLOW] = request.path
    why = route if route in LOGIN_REASONS else _section(request)
    return f"{reverse('account_login')}?{urlencode({'next': page, 'why': why}, safe='/')}"


def _section(request: HttpRequest) -> str:
    return request.path.split("/")[1]
