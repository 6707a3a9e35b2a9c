"""The operator's overview of clients, and the forums' tokens."""

from collections.abc import Callable

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from topkcrawl.local.clients import registry
from topkcrawl.local.clients.models import Client, Entry
from topkcrawl.local.clients.overview import live_entries
from topkcrawl.portal.forms import posted
from topkcrawl.portal.models import AreaToken
from topkcrawl.portal.operator.clients.forms import TokenForm
from topkcrawl.portal.operator.clients.views import OVERVIEW, details_for_review
from topkcrawl.portal.operator.hiding import hidden_lists
from topkcrawl.portal.operator.schedules.details import all_schedules
from topkcrawl.portal.pagination import paginate
from topkcrawl.portal.responses import Data, absolute_url, confirm, go_back, must_confirm, respond
from topkcrawl.portal.visitors import known_area

CLIENTS_ON_A_PAGE = 25
MAX_ID_DIGITS = 18  # more would overflow the column
GROUPS: dict[str, Callable[[Data], bool]] = {
    "all": lambda client: True,
    "waiting": lambda client: client["health"] == "unapproved" and not client["rejected"],
    "failing": lambda client: client["health"] in ("down", "partial", "empty"),
    "paused": lambda client: client["paused"],
    "rejected": lambda client: client["rejected"],
}


def overview(request: HttpRequest) -> HttpResponse:
    counts = dict(live_entries().values_list("client").annotate(Count("pk")))
    found = Client.objects.select_related("registration__owner").order_by("approved", "name")
    shared = registry.shared_urls()
    clients = [
        details_for_review(request, c, shared.get(c.pk, [])) | {"entries": counts.get(c.pk, 0)}
        for c in found
    ]
    data = all_schedules() | {
        "clients": clients,
        "hidden_count": Entry.objects.filter(hidden=True).count(),
        "hidden_list_count": hidden_lists().count(),
        "tokens": [_token_data(request, token) for token in AreaToken.objects.order_by("pk")],
    }
    # No decision changes this order, so no row moves under the pointer.
    newest = sorted(clients, key=lambda client: -client["id"])
    groups = {name: list(filter(belongs, newest)) for name, belongs in GROUPS.items()}
    group = asked if (asked := request.GET.get("show", "")) in groups else "all"
    rows, pages = paginate(request, groups[group], CLIENTS_ON_A_PAGE)
    page = {"rows": rows, "pages": pages, "group": group, "groups": groups, "form": TokenForm()}
    return respond(request, "operator/overview.html", data, **page)


def change_tokens(request: HttpRequest) -> HttpResponse:
    """Issues a forum's token, or revokes the one whose id is in `revoke`."""
    if (revoked := request.POST.get("revoke", "")[:MAX_ID_DIGITS]).isdecimal():
        return _revoke(request, AreaToken.objects.filter(pk=int(revoked)).first())
    if not (form := TokenForm(posted(request))).is_valid():
        return render(request, "operator/new_token.html", {"form": form})
    fields = form.cleaned_data
    token = AreaToken.objects.create(area=fields["area"].id, label=fields["label"])
    messages.success(request, f"Issued {_token_name(token)}.")
    return redirect(f"{OVERVIEW}#token-{token.pk}")


def _revoke(request: HttpRequest, token: AreaToken | None) -> HttpResponse:
    if not token:
        return go_back(request, "That token was already revoked.", OVERVIEW, messages.WARNING)
    if must_confirm(request):
        consequence = "Its feed and its widget stop working. This cannot be undone."
        return confirm(request, f"Revoke {_token_name(token)}?", consequence, "Revoke", OVERVIEW)
    token.delete()
    return go_back(request, f"Revoked {_token_name(token)}.", OVERVIEW)


def _token_data(request: HttpRequest, token: AreaToken) -> Data:
    area = known_area(token.area)
    links = {n: absolute_url(request, reverse(n, args=[token.token])) for n in ("feed", "widget")}
    return links | {"id": token.pk, "label": token.label, "area": area and area.label}


def _token_name(token: AreaToken) -> str:
    area = known_area(token.area)
    return f"the token of {token.label or 'a forum'}" + (f" for {area.name}" if area else "")
