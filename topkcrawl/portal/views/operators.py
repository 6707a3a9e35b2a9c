"""The operator's page: approvals, bot health, schedules, hidden entries and forum tokens."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from topkcrawl.clients import claims, registry
from topkcrawl.clients.models import Client, Entry
from topkcrawl.clients.overview import live_entries
from topkcrawl.errors import BadInput
from topkcrawl.messages import printable
from topkcrawl.portal import shown
from topkcrawl.portal.access import for_operators
from topkcrawl.portal.models import AreaToken
from topkcrawl.portal.responses import Data, absolute, answer
from topkcrawl.portal.views.owners import managed
from topkcrawl.portal.visitors import known_area
from topkcrawl.schedules.overview import describe_all

HIDDEN_SHOWN = 96
MAX_ID_DIGITS = 18  # more would overflow the column
MAX_LABEL_LENGTH = 100
CLIENT_ACTIONS = {
    "approve": {"approved": True},
    "pause": {"paused": True},
    "resume": {"paused": False},
}


@for_operators
def overview(request: HttpRequest) -> HttpResponse:
    counts = dict(live_entries().values_list("client").annotate(Count("pk")))
    clients = Client.objects.select_related("registration__owner").order_by("approved", "name")
    shared = {
        pk: [{"url": url, "client": other.name, "area": other.area_name} for url, other in pairs]
        for pk, pairs in registry.shared_urls().items()
    }
    data = {
        "clients": [
            managed(request, c)
            | {"entries": counts.get(c.pk, 0), "shared_urls": shared.get(c.pk, [])}
            for c in clients
        ],
        "schedules": describe_all(),
        "hidden": shown.entries(shown.newest(Entry.objects.filter(hidden=True)), HIDDEN_SHOWN),
        "tokens": [_token(request, token) for token in AreaToken.objects.order_by("pk")],
    }
    return answer(request, "operator.html", data)


def _token(request: HttpRequest, token: AreaToken) -> Data:
    area = known_area(token.area)
    links = {n: absolute(request, reverse(n, args=[token.token])) for n in ("feed", "widget")}
    return links | {"id": token.pk, "label": token.label, "area": area and area.label}


@require_POST
@for_operators
def change_client(request: HttpRequest, client_id: int) -> HttpResponse:
    client, action = get_object_or_404(Client, pk=client_id), request.POST.get("action", "")
    if action == "remove":
        registry.remove_client(client)
    else:
        Client.objects.filter(pk=client_id).update(**CLIENT_ACTIONS.get(action, {}))
        claims.request_poll(client)
    return redirect("operator")


@require_POST
@for_operators
def change_entry(request: HttpRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(Entry, pk=entry_id)
    Entry.objects.filter(pk=entry_id).update(hidden=request.POST.get("action") == "hide")
    # Open pages and the front page's cache go by this time.
    Client.objects.filter(pk=entry.client.pk).update(changed_at=timezone.now())
    back = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(back, {request.get_host()})
    return redirect(back if is_ours and "/" in back else "operator")


@require_POST
@for_operators
def change_tokens(request: HttpRequest) -> HttpResponse:
    if (revoked := request.POST.get("revoke", "")[:MAX_ID_DIGITS]).isdecimal():
        AreaToken.objects.filter(pk=int(revoked)).delete()
        return redirect("operator")
    try:
        area = registry.one_area(request.POST.get("area", ""))
    except BadInput as error:
        messages.error(request, f"No token was issued: {error}.")
    else:
        label = printable(request.POST.get("label", ""))[:MAX_LABEL_LENGTH]
        AreaToken.objects.create(area=area.id, label=label)
    return redirect("operator")
