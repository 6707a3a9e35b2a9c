"""The operator's page of one client: vetting it, deciding about it, and mending its pages."""

from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from topkcrawl.errors import BadInput
from topkcrawl.local.clients import claims, decisions, mending, registry
from topkcrawl.local.clients.models import Client
from topkcrawl.messages import printable
from topkcrawl.portal.access import for_operators
from topkcrawl.portal.actions import ask, done, must_ask, origin
from topkcrawl.portal.forms import sentence
from topkcrawl.portal.models import Registration
from topkcrawl.portal.operator.clients.details import (
    Said,
    check,
    managed,
    what_was_read,
    why_unread,
)
from topkcrawl.portal.operator.clients.forms import MendForm
from topkcrawl.portal.operator.clients.mail import address_of_owner, tell_owner
from topkcrawl.portal.responses import Data, answer, problem

MAX_REASON_CHARS = 500
CONSEQUENCES = {
    "reject": "It is not read or shown. Its owner can edit it and send it again.",
    "pause": "It is not read or shown until you resume it.",
    "remove": "Its entries and their history go with it. This cannot be undone.",
}


def vetted(request: HttpRequest, client: Client, shared: list[tuple[str, Client]]) -> Data:
    return managed(request, client) | {
        "shared_urls": [{"url": url, "client": c.name, "area": c.area_name} for url, c in shared],
        "last_approved": client.last_approved,
        "fingerprint": decisions.fingerprint(client),
    }


@for_operators
def client_page(request: HttpRequest, client_id: int) -> HttpResponse:
    if not (client := Client.objects.filter(pk=client_id).first()):
        return problem(request, 404, "There is no such client. It may have been removed.")
    if request.method != "POST":
        return _page(request, client, MendForm(client))
    action, home = request.POST.get("action", ""), reverse("operator")
    if action in CONSEQUENCES and must_ask(request):
        question = f"{action.capitalize()} {client.name} in {client.area_name}?"
        template = (
            "operator/confirm_with_reason.html"
            if _reaches_owner(client, action)
            else "confirm.html"
        )
        return ask(request, question, CONSEQUENCES[action], action.capitalize(), home, template)
    if action == "mend":
        return _mend(request, client)
    message, level = _act(request, client, action)
    if action == "remove" and urlsplit(origin(request, home)).path == request.path:
        messages.success(request, message)
        return redirect(home)
    return done(request, message, home, level)


def _reaches_owner(client: Client, action: str) -> bool:
    """A removed site has no page left to show a reason, so that can only be mailed."""
    if action == "remove":
        return bool(settings.TOPK.smtp_url and address_of_owner(client))
    return Registration.objects.filter(client=client, owner__isnull=False).exists()


def _page(request: HttpRequest, client: Client, form: MendForm) -> HttpResponse:
    data = what_was_read(request, client) | {
        "client": vetted(request, client, registry.shared_urls().get(client.pk, [])),
        "owner_email": address_of_owner(client),
        "mends": [{"url": url, "like": mend["like"]} for url, mend in client.mends.items()],
        "mending": client.examples.get("like"),
        "last_mend": client.examples.get("answer"),
    }
    return answer(request, "operator/client.html", data, form=form, client_route="change_client")


def _act(request: HttpRequest, client: Client, action: str) -> Said:
    name, address = client.name, address_of_owner(client)
    reason = printable(request.POST.get("reason", ""))[:MAX_REASON_CHARS]
    fingerprint = decisions.fingerprint(client)
    match action:
        case "check":
            return check(client)
        case "unmend":
            return _undo_mend(client, request.POST.get("url") or None)
        case "approve" if request.POST.get("seen", fingerprint) != fingerprint:
            return f"{name} was edited meanwhile, and not approved. Look again.", messages.WARNING
        case "approve":
            is_news = decisions.approve(client)
            news = f"{name} is approved{', but stays paused' * client.paused}."
        case "reject":
            is_news, news = decisions.reject(client, reason), f"{name} is rejected."
        case "pause":
            is_news, news = decisions.pause(client, reason), f"{name} is paused."
        case "resume":
            is_news, news = decisions.resume(client), f"{name} is no longer paused."
        case "remove":
            registry.remove_client(client)
            is_news, news = True, f"{name} and its entries are removed."
        case _:
            return f"Nothing was done to {name}.", messages.ERROR
    if not is_news:
        return f"Nothing was changed: {name} had already been decided on.", messages.WARNING
    return news + tell_owner(request, address, news, reason), messages.SUCCESS


def _mend(request: HttpRequest, client: Client) -> HttpResponse:
    """The bot that polls it next learns from the titles, so the guard holds as for any poll."""
    form = MendForm(client, request.POST)
    if why := why_unread(client):
        form.add_error(None, why)
    if form.is_valid():
        try:
            with transaction.atomic():
                claims.take_back(client)  # a poll under way would answer for earlier titles
                mending.give_examples(client, form.titles(), form.cleaned_data["url"] or None)
                claims.request_poll(client)
        except BadInput as error:
            form.add_error(None, sentence(error))
        else:
            return done(request, f"{client.name} is being read with your titles.", request.path)
    return _page(request, client, form)


def _undo_mend(client: Client, url: str | None) -> Said:
    try:
        pages = mending.undo_mends(client, url)
    except BadInput as error:
        return f"{error}.", messages.WARNING
    claims.request_poll(client)
    return f"Undid the mend of {', '.join(pages)} for {client.name}.", messages.SUCCESS
