"""The operator's overview of clients, the hidden entries, and the forums' tokens."""

from collections.abc import Callable

from django.contrib import messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from topkcrawl.local.clients import registry
from topkcrawl.local.clients.models import Client, Entry
from topkcrawl.local.clients.overview import live_entries
from topkcrawl.portal import serializers
from topkcrawl.portal.access import for_operators
from topkcrawl.portal.actions import ask, done, must_ask
from topkcrawl.portal.area.entries import entry_page
from topkcrawl.portal.models import AreaToken
from topkcrawl.portal.operator.clients.forms import TokenForm
from topkcrawl.portal.operator.clients.views import vetted
from topkcrawl.portal.operator.schedules.views import all_schedules
from topkcrawl.portal.pagination import page_of
from topkcrawl.portal.responses import Data, absolute, answer
from topkcrawl.portal.visitors import known_area

CLIENTS_ON_A_PAGE = 25
HIDDEN_IN_JSON = 96
MAX_ID_DIGITS = 18  # more would overflow the column
MAX_QUOTED_CHARS = 80
GROUPS: dict[str, Callable[[Data], bool]] = {
    "all": lambda client: True,
    "waiting": lambda client: client["health"] == "unapproved" and not client["rejected"],
    "failing": lambda client: client["health"] in ("down", "partial", "empty"),
    "paused": lambda client: client["paused"],
    "rejected": lambda client: client["rejected"],
}


@for_operators
def overview(request: HttpRequest) -> HttpResponse:
    counts = dict(live_entries().values_list("client").annotate(Count("pk")))
    found = Client.objects.select_related("registration__owner").order_by("approved", "name")
    shared = registry.shared_urls()
    clients = [
        vetted(request, c, shared.get(c.pk, [])) | {"entries": counts.get(c.pk, 0)} for c in found
    ]
    data = {
        "clients": clients,
        **all_schedules(),
        "hidden": serializers.entries(_hidden(), HIDDEN_IN_JSON),
        "hidden_count": _hidden().count(),
        "tokens": [_token(request, token) for token in AreaToken.objects.order_by("pk")],
    }
    return answer(
        request, "operator/overview.html", data, form=TokenForm(), **_rows(request, clients)
    )


def _rows(request: HttpRequest, clients: list[Data]) -> Data:
    """The newest first: no decision changes that order, so no row moves under the pointer."""
    newest = sorted(clients, key=lambda client: -client["id"])
    groups = {name: list(filter(belongs, newest)) for name, belongs in GROUPS.items()}
    group = asked if (asked := request.GET.get("show", "")) in groups else "all"
    rows, pages = page_of(request, groups[group], CLIENTS_ON_A_PAGE)
    sizes = {name: len(members) for name, members in groups.items()}
    return {"rows": rows, "pages": pages, "group": group, "groups": sizes}


def _hidden() -> QuerySet[Entry]:
    return serializers.newest(Entry.objects.filter(hidden=True))


@for_operators
def hidden(request: HttpRequest) -> HttpResponse:
    data = entry_page(request, _hidden())
    return answer(request, "operator/hidden.html", data, client_route="change_client")


@require_POST
@for_operators
def change_entry(request: HttpRequest, entry_id: int) -> HttpResponse:
    entry, must_hide = get_object_or_404(Entry, pk=entry_id), request.POST.get("action") == "hide"
    Entry.objects.filter(pk=entry_id).update(hidden=must_hide)
    # Open pages and the front page's cache go by this time.
    Client.objects.filter(pk=entry.client.pk).update(changed_at=timezone.now())
    name = f"“{Truncator(entry.title).chars(MAX_QUOTED_CHARS)}” of {entry.client.name}"
    if must_hide:
        undo = f"{request.path}#entry-{entry_id}"
        return done(request, f"{name} is hidden.", reverse("operator"), undo=undo)
    return done(request, f"{name} is shown again.", reverse("operator"))


def _token(request: HttpRequest, token: AreaToken) -> Data:
    area = known_area(token.area)
    links = {n: absolute(request, reverse(n, args=[token.token])) for n in ("feed", "widget")}
    return links | {"id": token.pk, "label": token.label, "area": area and area.label}


def _named(token: AreaToken) -> str:
    area = known_area(token.area)
    return f"the token of {token.label or 'a forum'}" + (f" for {area.name}" if area else "")


@for_operators
def change_tokens(request: HttpRequest) -> HttpResponse:
    if (revoked := request.POST.get("revoke", "")[:MAX_ID_DIGITS]).isdecimal():
        return _revoke(request, AreaToken.objects.filter(pk=int(revoked)).first())
    form = TokenForm(request.POST or None)
    if not form.is_valid():
        return render(request, "operator/new_token.html", {"form": form})
    fields = form.cleaned_data
    token = AreaToken.objects.create(area=fields["area"].id, label=fields["label"])
    messages.success(request, f"Issued {_named(token)}.")
    return redirect(f"{reverse('operator')}#token-{token.pk}")


def _revoke(request: HttpRequest, token: AreaToken | None) -> HttpResponse:
    home = reverse("operator")
    if not token:
        return done(request, "That token was already revoked.", home, messages.WARNING)
    if must_ask(request):
        consequence = "Its feed and its widget stop working. This cannot be undone."
        return ask(request, f"Revoke {_named(token)}?", consequence, "Revoke", home)
    token.delete()
    return done(request, f"Revoked {_named(token)}.", home)
