"""The operator's page of one client: approving, pausing and removing it, and mending its pages."""

from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.core.mail import send_mail
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from topkcrawl.errors import BadInput
from topkcrawl.local.clients import claims, decisions, mending, registry
from topkcrawl.local.clients.models import Client
from topkcrawl.messages import printable
from topkcrawl.portal import responses
from topkcrawl.portal.accounts.addresses import verified_address
from topkcrawl.portal.accounts.mail import try_sending
from topkcrawl.portal.forms import errors_shown_in
from topkcrawl.portal.models import Registration
from topkcrawl.portal.operator.clients import details
from topkcrawl.portal.operator.clients.forms import MendForm
from topkcrawl.portal.responses import Data, confirm, error_page, go_back, must_confirm, respond

OVERVIEW = "/operator"
MAX_REASON_CHARS = 500
CONSEQUENCES = {
    "reject": "It is not read or shown. Its owner can edit it and send it again.",
    "pause": "It is not read, and its entries and lists are not shown, until you resume it.",
    "remove": details.REMOVAL,
}


def details_for_review(
    request: HttpRequest, client: Client, shared: list[tuple[str, Client]]
) -> Data:
    """A client's details, with what an operator needs to decide. Others have its `shared` URLs."""
    return details.client_details(request, client) | {
        "shared_urls": [{"url": url, "client": c.name, "area": c.area_name} for url, c in shared],
        "fingerprint": decisions.fingerprint(client),
    }


def client_page(request: HttpRequest, client_id: int) -> HttpResponse:
    if not (client := Client.objects.filter(pk=client_id).first()):
        return error_page(request, 404, "There is no such client. It may have been removed.")
    if request.method != "POST":
        return _page(request, client, MendForm(client))
    match action := request.POST.get("action", ""):
        case "check":
            return details.check_now(request, client, OVERVIEW)
        case "mend":
            return _mend(request, client)
        case "unmend":
            return _undo_mend(request, client)
        case _ if action in CONSEQUENCES and must_confirm(request):
            verb, why = action.capitalize(), _can_tell_owner(client, action)
            question = f"{verb} {client.name} in {client.area_name}?"
            return confirm(request, question, CONSEQUENCES[action], verb, OVERVIEW, asks_why=why)
    return _decide(request, client, action)


def _page(request: HttpRequest, client: Client, form: MendForm) -> HttpResponse:
    data = details.what_was_read(request, client) | {
        "client": details_for_review(request, client, registry.shared_urls().get(client.pk, [])),
        "owner_email": verified_address(registration__client=client),
        "mends": [{"url": url, "like": mend["like"]} for url, mend in client.mends.items()],
        "mending": client.examples.get("like"),
        "last_mend": client.examples.get("answer"),
    }
    return respond(request, "operator/client.html", data, form=form, client_route="change_client")


def _can_tell_owner(client: Client, action: str) -> bool:
    """Whether a reason would reach an owner. A removed site has no page to show it, only mail."""
    if action == "remove":
        return bool(settings.TOPK.smtp_url and verified_address(registration__client=client))
    return Registration.objects.filter(client=client, owner__isnull=False).exists()


def _decide(request: HttpRequest, client: Client, action: str) -> HttpResponse:
    name, address = client.name, verified_address(registration__client=client)
    reason = printable(request.POST.get("reason", ""))[:MAX_REASON_CHARS]
    fingerprint = decisions.fingerprint(client)
    match action:
        case "approve" if request.POST.get("seen", fingerprint) != fingerprint:
            message = f"{name} was edited meanwhile, and not approved. Look again."
            return go_back(request, message, OVERVIEW, messages.WARNING)
        case "approve":
            is_new = decisions.approve(client)
            news = f"{name} is approved{', but stays paused' * client.paused}."
        case "reject":
            is_new, news = decisions.reject(client, reason), f"{name} is rejected."
        case "pause":
            is_new, news = decisions.pause(client, reason), f"{name} is paused."
        case "resume":
            is_new, news = decisions.resume(client), f"{name} is no longer paused."
        case "remove":
            registry.remove_client(client)
            is_new, news = True, f"{name} and its entries are removed."
        case _:
            return go_back(request, f"Nothing was done to {name}.", OVERVIEW, messages.ERROR)
    if not is_new:
        message = f"Nothing was changed: {name} had already been decided on."
        return go_back(request, message, OVERVIEW, messages.WARNING)
    if address and settings.TOPK.smtp_url:
        news += _mail_owner(request, address, news, reason)
    messages.success(request, news)
    back = responses.form_page(request, OVERVIEW)
    is_gone = action == "remove" and urlsplit(back).path == request.path
    return redirect(OVERVIEW if is_gone else back)


def _mail_owner(request: HttpRequest, address: str, news: str, reason: str) -> str:
    """Mails a decision to the site's owner. Returns a sentence on that for the operator."""
    sites = responses.absolute_url(request, "/sites")
    paragraphs = [news, reason and f"The operator's reason: {reason}", f"Your sites: {sites}"]
    text = "\n\n".join(filter(None, paragraphs))
    if try_sending(lambda: send_mail(news.removesuffix("."), text, None, [address])):
        return " Its owner was told by mail."
    return " The mail to its owner could not be sent."


def _mend(request: HttpRequest, client: Client) -> HttpResponse:
    """Leaves two example titles for the next poll, which learns from them behind the guard."""
    form = MendForm(client, request.POST)
    if why := details.why_not_polled(client):
        form.add_error(None, why)
    if form.is_valid():
        with errors_shown_in(form), transaction.atomic():
            claims.take_back(client)  # a poll under way would answer for earlier titles
            mending.give_examples(client, form.titles(), form.cleaned_data["url"] or None)
            claims.request_poll(client)
            return go_back(request, f"{client.name} is being read with your titles.", request.path)
    return _page(request, client, form)


def _undo_mend(request: HttpRequest, client: Client) -> HttpResponse:
    try:
        pages = mending.undo_mends(client, request.POST.get("url") or None)
    except BadInput as error:
        return go_back(request, f"{error}.", OVERVIEW, messages.WARNING)
    claims.request_poll(client)
    return go_back(request, f"Undid the mend of {', '.join(pages)} for {client.name}.", OVERVIEW)
