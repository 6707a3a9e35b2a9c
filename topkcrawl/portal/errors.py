"""Error pages in the portal's own frame and words, and the health check."""

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from topkcrawl.portal.http_api.limits import PREFIX as API_PREFIX
from topkcrawl.portal.responses import CONTENT_POLICY, TOO_MANY, error_page, form_page, wants_json

NO_ANSWER = "the store does not answer"
RETRY_SECONDS = 10


def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return unavailable(request)
    return HttpResponse("ok\n", "text/plain")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith(API_PREFIX):
        return error_page(request, 404, "no such route; /api/v1/openapi.json has them all")
    return error_page(request, 404, "There is no such page in your area.")


def too_many(request: HttpRequest) -> HttpResponse:
    return error_page(request, 429, TOO_MANY)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = (
        "Nothing was done: the form is out of date, as after logging in or out in another tab, "
        "or your browser keeps no cookies for this site. Open the form anew and send it again."
    )
    return error_page(request, 403, message, again=form_page(request, ""))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The portal could not read this request."
    if isinstance(exception, DisallowedHost):
        message = "The portal does not answer to this name. Its operator sets TOPK_PUBLIC_URL."
    elif isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        message = "That is more than the portal takes at once. Go back and send less."
    return _without_store(request, 400, message)


def server_error(request: HttpRequest) -> HttpResponse:
    return _without_store(request, 500, "Something went wrong on our side. Try again in a moment.")


def unavailable(request: HttpRequest) -> HttpResponse:
    """The 503 for a store that does not answer."""
    if request.path == "/healthz":
        response = HttpResponse(f"{NO_ANSWER}\n", "text/plain", status=503)
    else:
        message = f"The portal is not available, as {NO_ANSWER}. Try again in a moment."
        response = _without_store(request, 503, NO_ANSWER if wants_json(request) else message)
    response["Retry-After"], response["Cache-Control"] = str(RETRY_SECONDS), "no-store"
    return response


def _without_store(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """An error page that makes no query: without the request, it shows no account or area."""
    policy = CONTENT_POLICY.format("'none'")
    headers = {"Content-Security-Policy": policy, "Cache-Control": "no-store"}
    if wants_json(request):
        return JsonResponse({"error": message}, status=status, headers=headers)
    page = render_to_string("problem.html", {"message": message})
    return HttpResponse(page, status=status, headers=headers)
