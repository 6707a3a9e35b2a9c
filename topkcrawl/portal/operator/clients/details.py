"""A client as its owner and the operator see it, from any area."""

from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse

from topkcrawl.local.clients import claims
from topkcrawl.local.clients.models import Client, ClientPage, Entry, LocalList
from topkcrawl.local.clients.overview import problem_of
from topkcrawl.local.clients.waits import closed_until
from topkcrawl.portal import serializers
from topkcrawl.portal.area.entries import chosen_entries, kinds_among
from topkcrawl.portal.filters import clock
from topkcrawl.portal.models import Registration
from topkcrawl.portal.responses import Data, absolute
from topkcrawl.records import timestamp

Said = tuple[str, int]  # a message and its level


def managed(request: HttpRequest, client: Client) -> Data:
    registration = getattr(client, "registration", None)
    if registration is None:
        registration, _ = Registration.objects.get_or_create(client=client)
    return serializers.client(client) | {
        "urls": client.urls,
        "problem": problem_of(client),
        "owner": registration.owner and registration.owner.username,
        "ping_url": absolute(request, reverse("ping", args=[registration.ping_secret])),
        "active": client.is_active,
        "rejected": client.rejection is not None,
        "rejection_reason": client.rejection or None,
        "paused": client.paused,
        "pause_reason": client.pause_reason or None,
        "decided_at": client.decided_at and timestamp(client.decided_at),
    }


def what_was_read(request: HttpRequest, client: Client) -> Data:
    """Its pages, lists and entries, the hidden ones too."""
    entries = Entry.objects.filter(client=client)
    pages = ClientPage.objects.filter(client=client).order_by("pk")
    ties = LocalList.objects.filter(client=client).order_by("list")
    return chosen_entries(request, entries) | {
        "kinds": kinds_among(entries),
        "read_pages": [_page(page) for page in pages],
        "lists": [
            {"id": pk, "title": title} for pk, title in ties.values_list("list", "list__title")
        ],
    }


def _page(page: ClientPage) -> Data:
    return {
        "url": page.url,
        "entries": len(page.entries) + len(page.feed_entries),
        "read_at": page.read_at and timestamp(page.read_at),
        "problem": page.problem or None,
        "failing_since": page.failing_since and timestamp(page.failing_since),
    }


def why_unread(client: Client) -> str | None:
    """Why no bot would read it now, even if asked."""
    if not client.is_active:
        return (
            f"{client.name} is not read while it is {'paused' if client.paused else 'unapproved'}."
        )
    if until := closed_until(client):
        return (
            f"{client.name} has asked us to wait until {clock(timestamp(until), client.timezone)}."
        )
    return None


def check(client: Client) -> Said:
    if why := why_unread(client):
        return why, messages.WARNING
    claims.request_poll(client)
    return f"{client.name} is being checked.", messages.SUCCESS
