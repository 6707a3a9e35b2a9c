"""The API's routes. Each hands its request to the Python interface, or to the portal's "Watch"."""

import logging
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI, Query
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from topkcrawl.alerts import manage as alerts
from topkcrawl.alerts.filters import Filters
from topkcrawl.alerts.models import Alert
from topkcrawl.api import store_calls
from topkcrawl.api.answers import Answer, Question, answer
from topkcrawl.errors import BadInput, FetchError
from topkcrawl.portal.http_api import limits, schemas
from topkcrawl.portal.http_api.limits import Queued, Refusal
from topkcrawl.portal.http_api.tokens import find_token
from topkcrawl.portal.models import ApiToken
from topkcrawl.portal.operator.guard import checked_address, crawl_settings
from topkcrawl.portal.operator.previews import watching
from topkcrawl.portal.operator.schedules.forms import alert_target, checked_interval
from topkcrawl.portal.responses import View
from topkcrawl.records import Json
from topkcrawl.schedules.definition import absolute_paths
from topkcrawl.schedules.models import Schedule
from topkcrawl.schedules.timing import duration_text

logger = logging.getLogger(__name__)

ERRORS = frozenset({400, 401, 404, 413, 422, 429, 503})
WITHOUT_LOGIN = {"TOPK_COOKIES": ""}  # a token does not lend the operator's logins
DESCRIPTION = f"""Make a token with `topkcrawl token add NAME`. A request may have \
{limits.MAX_BODY_BYTES:,} bytes, and a token may make {settings.TOPK.api_rate} a minute. \
{limits.PAGES_AT_ONCE} pages are read at once, and the others wait or get a 429."""


class Token(HttpBearer):
    rate = limits.RateLimit(settings.TOPK.api_rate)

    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        if found := find_token(token):
            self.rate.count(found.pk)
        return found


api = NinjaAPI(title="topkcrawl", version="1", description=DESCRIPTION, auth=Token(), docs_url=None)


def route(method: str, path: str, gives: Any, status: int = 200) -> Callable[[View], View]:
    """`gives` only describes the answer: a view's own JSON is sent, with any further fields."""

    def add(view: View) -> View:
        response = {status: gives, ERRORS: schemas.Error}
        return api.api_operation([method], path, response=response, operation_id=view.__name__)(
            view
        )

    return add


@route("POST", "/extract", Answer)
def extract(request: HttpRequest, page: schemas.Page) -> HttpResponse:
    """The page's lists, or else the reason and the guesses. Nothing is stored."""
    question = Question(**page.model_dump())
    changes = absolute_paths(settings.TOPK) | WITHOUT_LOGIN
    if question.url and question.html is None:
        changes |= crawl_settings([checked_address(question.url)])
    return Queued(partial(_extracted, question, changes))


@route("GET", "/search", schemas.Lists)
def search(request: HttpRequest, asked: Query[schemas.Search]) -> HttpResponse:
    """The stored lists that answer a query, best first."""
    return JsonResponse({"lists": store_calls.search(*asked.arguments())})


@route("GET", "/consensus", Json)
def consensus(request: HttpRequest, asked: Query[schemas.Search]) -> HttpResponse:
    """Those lists merged into one ranking, as `topkcrawl search --consensus --json` prints it."""
    if merged := store_calls.consensus(*asked.arguments()):
        return JsonResponse(merged)
    raise Refusal(404, "no stored list answers the query")


@route("GET", "/item", Json)
def item(request: HttpRequest, name: Query[schemas.Words]) -> HttpResponse:
    """Where an item stands, as `topkcrawl item --json` prints it."""
    if standing := store_calls.item(name):
        return JsonResponse(standing)
    raise Refusal(404, "no stored list has held an item of that name")


@route("GET", "/lists", schemas.Lists)
def lists(request: HttpRequest, asked: Query[schemas.ListsWanted]) -> HttpResponse:
    """The stored lists as they were last read well, or those at one address."""
    return _paged("lists", store_calls.each_list(asked.url, asked.offset), asked)


@route("GET", "/changes", schemas.Changes)
def changes(request: HttpRequest, asked: Query[schemas.ChangesWanted]) -> HttpResponse:
    """The changes, oldest first, as `topkcrawl changes --json` prints them."""
    found = store_calls.each_change(asked.url, asked.since, asked.item)
    return _paged("changes", islice(found, asked.offset, None), asked)


@route("POST", "/watches", schemas.Watch)
def watch(request: HttpRequest, asked: schemas.NewWatch) -> HttpResponse:
    """Reads a page now and at an interval, and sends its changes. Replaces an earlier watch."""
    filters = Filters.checked(
        asked.kinds, asked.top, asked.ignore, asked.price_below, asked.price_drop
    )
    if not asked.to and (asked.secret or filters != Filters()):
        raise BadInput("filters and a secret need `to`, where the changes are sent")
    url, every = checked_address(asked.url), checked_interval(asked.every)
    target = alert_target(asked.to) if asked.to else ""
    schedule = watching.watch(
        url, "", every, "UTC", target, settings=WITHOUT_LOGIN, filters=filters, secret=asked.secret
    )
    alert = Alert.of_schedule(schedule.name) if target else None
    return JsonResponse(_described(schedule) | {"secret": (alert and alert.secret) or None})


@route("GET", "/watches", schemas.Watches)
def watches(request: HttpRequest) -> HttpResponse:
    """The watches that were made here or in the portal."""
    return JsonResponse({"watches": list(map(_described, watching.watchers()))})


@route("DELETE", "/watches/{name}", None, 204)
def unwatch(request: HttpRequest, name: str) -> HttpResponse:
    """Removes a watch with its alert. Its lists stay."""
    if not watching.unwatch(name):
        raise Refusal(404, "no watch has that name")
    return HttpResponse(status=204)


def _extracted(question: Question, changes: dict[str, str]) -> HttpResponse:
    try:
        found = answer(question, changes)
    except (BadInput, FetchError, ValueError) as error:
        return Refusal(422, str(error)).response
    except Exception as error:  # a fault of ours at one page, which a crawl would skip too
        logger.error("Could not read a page for the API: %r", error)
        return Refusal(422, "the page could not be read; the portal's log says why").response
    records = {key: [each.to_dict() for each in vars(found)[key]] for key in ("lists", "guesses")}
    return JsonResponse(vars(found) | records)


def _paged(key: str, rest: Iterable[Json], asked: schemas.ListsWanted) -> HttpResponse:
    rows = list(islice(rest, asked.limit + 1))
    next_offset = asked.offset + asked.limit if rows[asked.limit :] else None
    return JsonResponse({key: rows[: asked.limit], "next_offset": next_offset})


def _described(schedule: Schedule) -> Json:
    alert = Alert.of_schedule(schedule.name)
    return {
        "name": schedule.name,
        "url": schedule.arguments["start"][0],
        "every": duration_text(schedule.every) if schedule.every else None,
        "paused": schedule.paused,
        "alert": alerts.describe(alert) if alert else None,
    }


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case Refusal():
            return error.response
        case AuthenticationError():
            response = Refusal(401, "send a valid token, as `Authorization: Bearer TOKEN`").response
            response["WWW-Authenticate"] = "Bearer"
            return response
        case HttpError():
            return Refusal(error.status_code, "the body is not JSON").response
        case ValidationError(errors=[{"loc": place, "msg": message}, *_]):
            # The place begins with "body" or "query", and then the name of the view's argument.
            name = ".".join(map(str, place[2:])) or ("body" if place[0] == "body" else place[-1])
            return Refusal(422, f"{name}: {message}").response
    return Refusal(422, str(error)).response


for kind in (Refusal, HttpError, ValidationError, BadInput, ValueError):
    api.add_exception_handler(kind, _refuse)
