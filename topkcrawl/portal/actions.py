"""How an action ends: it says what it did, where the user was. What can't be undone asks first.

A form keeps the user's place with a fragment in its `action`, which browsers carry over a redirect.
"""

from urllib.parse import quote, urldefrag, urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

NOT_REPEATED = ("ask", "back", "csrfmiddlewaretoken")


def origin(request: HttpRequest, fallback: str) -> str:
    """The portal's page on which the form stood, or else the path `fallback`."""
    back = request.POST.get("back") or request.headers.get("Referer", "")
    return back if is_own_page(request, back) else fallback


def is_own_page(request: HttpRequest, url: str) -> bool:
    hosts = {request.get_host(), urlsplit(settings.TOPK.public_url or "").netloc}
    return "/" in url and url_has_allowed_host_and_scheme(url, hosts)


def done(
    request: HttpRequest, message: str, fallback: str, level: int = messages.SUCCESS, undo: str = ""
) -> HttpResponse:
    """With `undo`, the message has a button that posts to that path."""
    messages.add_message(request, level, message, extra_tags=undo)
    return redirect(origin(request, fallback))


def must_ask(request: HttpRequest) -> bool:
    """The portal's forms send `ask`, with the id of the part to return to. A program does not."""
    return "ask" in request.POST


def ask(
    request: HttpRequest,
    question: str,
    consequence: str,
    button: str,
    fallback: str,
    template: str = "confirm.html",
) -> HttpResponse:
    """A page whose button sends the same form again, without `ask`."""
    back = urldefrag(origin(request, fallback)).url
    part = quote(request.POST["ask"], safe="")
    fields = [
        (name, value)
        for name, values in request.POST.lists()
        for value in values
        if name not in NOT_REPEATED
    ]
    page = {"question": question, "consequence": consequence, "button": button, "fields": fields}
    return render(request, template, page | {"back": f"{back}#{part}" if part else back})
