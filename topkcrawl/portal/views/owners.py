"""An owner registers a site, manages it, and pings it."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from topkcrawl.clients import claims, registry
from topkcrawl.clients.models import Client
from topkcrawl.clients.overview import problem_of
from topkcrawl.clients.waits import closed_until
from topkcrawl.crawl.guard.addresses import PrivateAddress, check_url
from topkcrawl.errors import BadInput
from topkcrawl.knowledge.areas import Area
from topkcrawl.portal import shown
from topkcrawl.portal.access import for_members
from topkcrawl.portal.filters import clock
from topkcrawl.portal.models import Registration, new_secret
from topkcrawl.portal.responses import Data, absolute, answer
from topkcrawl.portal.visitors import Visitor
from topkcrawl.records import timestamp

MAX_WAITING = 10


class SiteForm(forms.Form):
    name = forms.CharField(max_length=registry.MAX_NAME_CHARS)
    kind = forms.ChoiceField(choices=[(kind, kind.capitalize()) for kind in registry.KINDS])
    area = forms.CharField(label="Town or city", max_length=200)
    urls = forms.CharField(
        label="Addresses",
        widget=forms.Textarea({"rows": 2}),
        help_text="Your home page is enough. One address a line.",
    )

    def clean_area(self) -> Area:
        try:
            return registry.one_area(self.cleaned_data["area"])
        except BadInput as error:
            raise forms.ValidationError(_sentence(error)) from None

    def clean_urls(self) -> list[str]:
        try:
            urls = registry.checked_urls(self.cleaned_data["urls"].split())
            for url in urls:
                check_url(url, settings.TOPK.allowed_networks)
        except (BadInput, PrivateAddress) as error:
            raise forms.ValidationError(_sentence(error)) from None
        return urls


def _sentence(error: Exception) -> str:
    return f"{str(error)[:1].upper()}{str(error)[1:]}."


def managed(request: HttpRequest, client: Client) -> Data:
    """A client as its owner or the operator sees it."""
    registration = getattr(client, "registration", None)
    if registration is None:
        registration, _ = Registration.objects.get_or_create(client=client)
    return shown.client(client) | {
        "urls": client.urls,
        "problem": problem_of(client),
        "owner": registration.owner and registration.owner.username,
        "ping_url": absolute(request, reverse("ping", args=[registration.ping_secret])),
    }


def _owned(request: HttpRequest) -> QuerySet[Client]:
    return Client.objects.filter(
        pk__in=Registration.objects.filter(owner__pk=request.user.pk).values("client")
    )


@for_members
def sites(request: HttpRequest) -> HttpResponse:
    area = Visitor.of(request).area
    typed = request.POST if request.method == "POST" else None
    form = SiteForm(typed, initial={"area": area and area.label})
    if form.is_valid():
        try:
            _register(request, form.cleaned_data)
        except BadInput as error:
            form.add_error(None, _sentence(error))
        else:
            messages.success(request, "Registered. The operator will look at it soon.")
            return redirect("sites")
    data = {"sites": [managed(request, client) for client in _owned(request).order_by("name")]}
    return answer(request, "sites.html", data, form=form)


@transaction.atomic
def _register(request: HttpRequest, fields: Data) -> None:
    if _owned(request).filter(approved=False).count() >= MAX_WAITING:
        raise BadInput(f"{MAX_WAITING} of your sites are still waiting for approval")
    client = registry.add_client(**fields, trusted=False)
    Registration.objects.create(client=client, owner_id=request.user.pk)
    for url, _ in registry.shared_urls().get(client.pk, []):
        messages.warning(request, f"{url} is already registered for another site.")


@require_POST
@for_members
def change_site(request: HttpRequest, client_id: int) -> HttpResponse:
    client = get_object_or_404(_owned(request), pk=client_id)
    match request.POST.get("action"):
        case "check" if until := closed_until(client):
            when = clock(timestamp(until), client.timezone)
            messages.warning(request, f"{client.name} has asked us to wait until {when}.")
        case "check":
            claims.request_poll(client)
            messages.success(request, f"{client.name} is being checked.")
        case "renew":
            Registration.objects.filter(client=client).update(ping_secret=new_secret())
            messages.success(request, "The old ping address no longer works.")
        case "remove":
            registry.remove_client(client)
            messages.success(request, f"{client.name} and its entries are removed.")
    return redirect("sites")


@csrf_exempt
def ping(request: HttpRequest, secret: str) -> HttpResponse:
    known = Registration.objects.filter(ping_secret=secret).values("client")
    client = get_object_or_404(Client, pk__in=known)
    if not client.is_active:
        return JsonResponse({"error": "This site is paused or not yet approved."}, status=409)
    claims.request_poll(client)
    wait = {"waiting_until": timestamp(until)} if (until := closed_until(client)) else {}
    return JsonResponse({"checking": client.name, **wait}, status=202)
