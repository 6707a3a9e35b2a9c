"""What the owners' and the operators' pages share: a client's details, and checking it now."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone

from topkcrawl.local.clients import claims
from topkcrawl.local.clients.models import (
    MAX_MISSES,
    Client,
    ClientPage,
    Entry,
    EntryChange,
    LocalList,
)
from topkcrawl.local.clients.overview import problem_of
from topkcrawl.local.clients.waits import closed_until
from topkcrawl.portal.area.entries import kinds_among, requested_entries
from topkcrawl.portal.filters import clock
from topkcrawl.portal.models import Registration
from topkcrawl.portal.responses import Data, absolute_url, go_back
from topkcrawl.portal.serializers import client_data
from topkcrawl.records import timestamp

REMOVAL = "Its entries, their history and its lists go with it. This cannot be undone."


def client_details(request: HttpRequest, client: Client) -> Data:
    """A client with what only its owner and the operators may see."""
    if not (registration := getattr(client, "registration", None)):  # it is from the command line
        registration, _ = Registration.objects.get_or_create(client=client)
    return client_data(client) | {
        "urls": client.urls,
        "problem": problem_of(client),
        "owner": registration.owner and registration.owner.username,
        "ping_url": absolute_url(request, reverse("ping", args=[registration.ping_secret])),
        "active": client.is_active,
        "rejected": client.rejection is not None,
        "rejection_reason": client.rejection or None,
        "paused": client.paused,
        "pause_reason": client.pause_reason or None,
        "last_approved": client.last_approved,
        "checking": _is_being_checked(client),
        "last_check": _last_check(client),
        "decided_at": client.decided_at and timestamp(client.decided_at),
    }


def _is_being_checked(client: Client) -> bool:
    is_held = client.held_until is not None and client.held_until > timezone.now()
    return (client.poll_requested or is_held) and not why_not_polled(client)


def _last_check(client: Client) -> dict[str, int]:
    """How many entries the last poll found new, edited, retired or revived."""
    if not client.changed_at or not client.polled_at or client.changed_at < client.polled_at:
        return {}
    changes = EntryChange.objects.filter(entry__client=client, at=client.polled_at)
    return dict(changes.values_list("kind").annotate(Count("entry", distinct=True)))


def what_was_read(request: HttpRequest, client: Client) -> Data:
    """The pages, lists and entries that the bot has read of a client, hidden ones included."""
    entries = Entry.objects.filter(client=client)
    pages = ClientPage.objects.filter(client=client).order_by("pk")
    local = LocalList.with_former.filter(client=client, misses__lt=MAX_MISSES).order_by("list")
    rows = local.filter(list__is_ruled_out=False).values_list(
        "list", "list__title", "list__hidden_for"
    )
    lists = [{"id": pk, "title": title, "hidden": bool(why)} for pk, title, why in rows]
    read = {"kinds": kinds_among(entries), "read_pages": list(map(_page, pages)), "lists": lists}
    return requested_entries(request, entries) | read


def _page(page: ClientPage) -> Data:
    return {
        "url": page.url,
        "entries": len(page.entries) + len(page.feed_entries),
        "read_at": page.read_at and timestamp(page.read_at),
        "problem": page.problem or None,
        "failing_since": page.failing_since and timestamp(page.failing_since),
    }


def why_not_polled(client: Client) -> str | None:
    """The reason why no bot would read the client now, even if asked. None if one would."""
    if not client.is_active:
        state = "paused" if client.paused else "unapproved"
        return f"{client.name} is not read while it is {state}."
    if until := closed_until(client):
        time = clock(timestamp(until), client.timezone)
        return f"{client.name} has asked us to wait until {time}."
    return None


def check_now(request: HttpRequest, client: Client, fallback: str) -> HttpResponse:
    if why := why_not_polled(client):
        return go_back(request, why, fallback, messages.WARNING)
    claims.request_poll(client)
    return go_back(request, f"Asked for a check of {client.name}.", fallback)
