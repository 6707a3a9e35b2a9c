"""An owner registers a site, sees what was read, edits it, and pings it."""

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt

from topkcrawl.errors import BadInput
from topkcrawl.local.clients import claims, registry
from topkcrawl.local.clients.models import Client
from topkcrawl.local.clients.waits import closed_until
from topkcrawl.portal.access import for_members
from topkcrawl.portal.actions import ask, done, must_ask
from topkcrawl.portal.forms import sentence
from topkcrawl.portal.models import Registration, new_secret
from topkcrawl.portal.operator.clients.details import check, managed, what_was_read
from topkcrawl.portal.operator.clients.forms import SiteForm
from topkcrawl.portal.operator.clients.mail import address_of_owner
from topkcrawl.portal.responses import Data, answer, problem
from topkcrawl.portal.visitors import Visitor
from topkcrawl.records import timestamp

MAX_WAITING = 10
NOT_YOURS = "This is none of your sites. It may have been removed."


def _owned(request: HttpRequest) -> QuerySet[Client]:
    return Client.objects.filter(
        pk__in=Registration.objects.filter(owner__pk=request.user.pk).values("client")
    )


@for_members
def sites(request: HttpRequest) -> HttpResponse:
    form = SiteForm(request.POST or None, Visitor.of(request).area)
    if form.is_valid():
        try:
            client = _register(request, form.cleaned_data)
        except BadInput as error:
            form.add_error(None, sentence(error))
        else:
            messages.success(request, f"Registered {client.name}. The operator will look at it.")
            _note_shared(request, client)
            return redirect(f"{reverse('sites')}#site-{client.pk}")
    owned = list(_owned(request).order_by("name"))
    misses_mail = settings.TOPK.smtp_url and owned and not address_of_owner(owned[0])
    data = {"sites": [managed(request, client) for client in owned]}
    return answer(request, "operator/sites.html", data, form=form, misses_mail=misses_mail)


@transaction.atomic
def _register(request: HttpRequest, fields: Data) -> Client:
    if _owned(request).filter(approved=False).count() >= MAX_WAITING:
        raise BadInput(f"{MAX_WAITING} of your sites are still waiting for approval, or rejected")
    client = registry.add_client(**fields, trusted=False)
    Registration.objects.create(client=client, owner_id=request.user.pk)
    return client


def _note_shared(request: HttpRequest, client: Client) -> None:
    for url, _ in registry.shared_urls().get(client.pk, []):
        messages.warning(request, f"{url} is already registered for another site.")


@for_members
def site(request: HttpRequest, client_id: int) -> HttpResponse:
    if not (client := _owned(request).filter(pk=client_id).first()):
        return problem(request, 404, NOT_YOURS)
    if request.method == "POST":
        return _act(request, client)
    data = {"client": managed(request, client)} | what_was_read(request, client)
    return answer(request, "operator/site.html", data, client_route="change_site")


def _act(request: HttpRequest, client: Client) -> HttpResponse:
    home = reverse("sites")
    match request.POST.get("action"):
        case "check":
            message, level = check(client)
            return done(request, message, home, level)
        case "renew" if must_ask(request):
            consequence = "The old address stops working, so your site must be given the new one."
            question = f"Give {client.name} a new ping address?"
            return ask(request, question, consequence, "New ping address", home)
        case "renew":
            Registration.objects.filter(client=client).update(ping_secret=new_secret())
            message = f"{client.name} has a new ping address. The old one no longer works."
            return done(request, message, home)
        case "remove" if must_ask(request):
            consequence = "Its entries and their history go with it. This cannot be undone."
            return ask(request, f"Remove {client.name}?", consequence, "Remove", home)
        case "remove":
            registry.remove_client(client)
            messages.success(request, f"{client.name} and its entries are removed.")
            return redirect(home)
    return done(request, f"Nothing was done to {client.name}.", home, messages.ERROR)


@for_members
def edit_site(request: HttpRequest, client_id: int) -> HttpResponse:
    if not (client := _owned(request).filter(pk=client_id).first()):
        return problem(request, 404, NOT_YOURS)
    form = SiteForm.of(client, request.POST or None)
    if form.is_valid():
        try:
            edited = registry.edit_client(client, **form.cleaned_data, by_owner=True)
        except BadInput as error:
            form.add_error(None, sentence(error))
        else:
            waits = "" if edited.approved else " It waits for the operator's approval."
            stays = " It stays paused." if edited.paused else ""
            messages.success(request, f"Saved {edited.name}.{waits}{stays}")
            _note_shared(request, edited)
            return redirect("change_site", client_id)
    return render(
        request, "operator/site_edit.html", {"client": managed(request, client), "form": form}
    )


@csrf_exempt
def ping(request: HttpRequest, secret: str) -> HttpResponse:
    known = Registration.objects.filter(ping_secret=secret).values("client")
    client = get_object_or_404(Client, pk__in=known)
    if not client.is_active:
        return JsonResponse({"error": "This site is paused or not yet approved."}, status=409)
    claims.request_poll(client)
    wait = {"waiting_until": timestamp(until)} if (until := closed_until(client)) else {}
    return JsonResponse({"checking": client.name, **wait}, status=202)
