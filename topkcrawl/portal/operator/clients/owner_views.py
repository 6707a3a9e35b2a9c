"""An owner registers a site, sees what was read, edits it, and pings it."""

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt

from topkcrawl.errors import BadInput
from topkcrawl.local.clients import claims, registry
from topkcrawl.local.clients.models import Client
from topkcrawl.local.clients.waits import closed_until
from topkcrawl.portal.access import logged_in_user
from topkcrawl.portal.accounts.addresses import verified_address
from topkcrawl.portal.forms import errors_shown_in, posted
from topkcrawl.portal.models import Registration, new_secret, owned_sites
from topkcrawl.portal.operator.clients import details
from topkcrawl.portal.operator.clients.forms import SiteForm
from topkcrawl.portal.responses import confirm, error_page, go_back, must_confirm, respond
from topkcrawl.portal.visitors import Visitor, known_area
from topkcrawl.records import timestamp

MAX_WAITING = 10
TOO_MANY_WAITING = f"{MAX_WAITING} of your sites are still waiting for approval, or rejected"
NOT_YOURS = "This is none of your sites. It may have been removed."


def sites(request: HttpRequest) -> HttpResponse:
    form = SiteForm(posted(request), Visitor.of(request).area)
    owned = owned_sites(logged_in_user(request))
    if form.is_valid():
        with errors_shown_in(form), transaction.atomic():
            if owned.filter(approved=False).count() >= MAX_WAITING:
                raise BadInput(TOO_MANY_WAITING)
            client = registry.add_client(**form.cleaned_data, trusted=False)
            Registration.objects.create(client=client, owner_id=request.user.pk)
            messages.success(request, f"Registered {client.name}. The operator will look at it.")
            _warn_of_shared_urls(request, client)
            return redirect(f"/sites#site-{client.pk}")
    misses_mail = settings.TOPK.smtp_url and owned and not verified_address(pk=request.user.pk)
    data = {"sites": [details.client_details(request, client) for client in owned]}
    return respond(request, "operator/sites.html", data, form=form, misses_mail=misses_mail)


def site(request: HttpRequest, client_id: int) -> HttpResponse:
    if not (client := owned_sites(logged_in_user(request)).filter(pk=client_id).first()):
        return error_page(request, 404, NOT_YOURS)
    if request.method != "POST":
        data = {"client": details.client_details(request, client)} | details.what_was_read(
            request, client
        )
        return respond(request, "operator/site.html", data, client_route="change_site")
    match request.POST.get("action"):
        case "check":
            return details.check_now(request, client, "/sites")
        case "renew" if must_confirm(request):
            consequence = "The old address stops working, so your site must be given the new one."
            question = f"Give {client.name} a new ping address?"
            return confirm(request, question, consequence, "New ping address", "/sites")
        case "renew":
            Registration.objects.filter(client=client).update(ping_secret=new_secret())
            message = f"{client.name} has a new ping address. The old one no longer works."
            return go_back(request, message, "/sites")
        case "remove" if must_confirm(request):
            return confirm(request, f"Remove {client.name}?", details.REMOVAL, "Remove", "/sites")
        case "remove":
            registry.remove_client(client)
            messages.success(request, f"{client.name} and its entries are removed.")
            return redirect("sites")
    return go_back(request, f"Nothing was done to {client.name}.", "/sites", messages.ERROR)


def edit_site(request: HttpRequest, client_id: int) -> HttpResponse:
    if not (client := owned_sites(logged_in_user(request)).filter(pk=client_id).first()):
        return error_page(request, 404, NOT_YOURS)
    initial = {"name": client.name, "kind": client.kind, "urls": "\n".join(client.urls)}
    form = SiteForm(posted(request), known_area(client.area), **initial)
    if form.is_valid():
        with errors_shown_in(form):
            edited = registry.edit_client(client, **form.cleaned_data, by_owner=True)
            waits = "" if edited.approved else " It waits for the operator's approval."
            stays = " It stays paused." if edited.paused else ""
            messages.success(request, f"Saved {edited.name}.{waits}{stays}")
            _warn_of_shared_urls(request, edited)
            return redirect("change_site", client_id)
    page = {"client": details.client_details(request, client), "form": form}
    return render(request, "operator/site_edit.html", page)


def _warn_of_shared_urls(request: HttpRequest, client: Client) -> None:
    for url, _ in registry.shared_urls().get(client.pk, []):
        messages.warning(request, f"{url} is already registered for another site.")


@csrf_exempt
def ping(request: HttpRequest, secret: str) -> HttpResponse:
    """Has a site read at once. The site itself requests this when it has changed."""
    client = get_object_or_404(Client, registration__ping_secret=secret)
    if not client.is_active:
        return JsonResponse({"error": "This site is paused or not yet approved."}, status=409)
    claims.request_poll(client)
    wait = {"waiting_until": timestamp(until)} if (until := closed_until(client)) else {}
    return JsonResponse({"checking": client.name, **wait}, status=202)
