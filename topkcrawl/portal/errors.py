"""The portal's own answers where Django would give its bare ones."""

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string

from topkcrawl.portal.actions import origin
from topkcrawl.portal.responses import POLICY, View, problem, wants_json

NO_ANSWER = "the store does not answer"
RETRY_SECONDS = 10


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = (
        "Nothing was done: the form is out of date, as after logging in or out in another tab, "
        "or your browser keeps no cookies for this site. Open the form anew and send it again."
    )
    if wants_json(request):
        return problem(request, 403, message)
    page = {"message": message, "again": origin(request, "")}
    return render(request, "problem.html", page, status=403)


def refuse_plain_origin(respond: View) -> View:
    """Behind a proxy that ends TLS, Django sees http, and would trust a page that came by it."""
    public = settings.TOPK.public_url or ""
    plain = public.replace("https:", "http:", 1)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.method == "POST" and request.headers.get("Origin") == plain != public:
            return csrf_failure(request)
        return respond(request)

    return middleware


def explain_wrong_methods(respond: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        if not isinstance(response, HttpResponseNotAllowed):
            return response
        message = f"This address takes no {request.method} requests."
        if request.method == "GET":
            message = "Nothing was done: this address only takes a form from another page."
        explained = problem(request, 405, message)
        explained["Allow"] = response["Allow"]
        return explained

    return middleware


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
    if request.path == "/healthz":
        response = HttpResponse(f"{NO_ANSWER}\n", "text/plain", status=503)
    elif wants_json(request):
        response = problem(request, 503, NO_ANSWER)
    else:
        message = f"The portal is not available, as {NO_ANSWER}. Try again in a moment."
        response = _without_store(request, 503, message)
    response["Retry-After"], response["Cache-Control"] = str(RETRY_SECONDS), "no-store"
    return response


def _without_store(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """The frame gets no request, and so asks for neither the account nor the area."""
    headers = {"Content-Security-Policy": POLICY.format("'none'"), "Cache-Control": "no-store"}
    if wants_json(request):
        return JsonResponse({"error": message}, status=status, headers=headers)
    page = render_to_string("problem.html", {"message": message})
    return HttpResponse(page, status=status, headers=headers)
