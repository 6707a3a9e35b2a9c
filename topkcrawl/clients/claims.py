"""Which bot polls which client. A claim is a lease, so that a bot that dies blocks nothing long."""

from collections.abc import Collection
from datetime import timedelta
from uuid import uuid4

from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from topkcrawl.clients.models import Client
from topkcrawl.errors import BadInput

LEASE = timedelta(seconds=30)


def active() -> QuerySet[Client]:
    return Client.objects.filter(approved=True, paused=False)


def request_poll(client: Client) -> None:
    """A running bot polls it at once, or again after the poll that is under way."""
    Client.objects.filter(pk=client.pk).update(poll_requested=True)


def claim_due(trusted: bool, limit: int) -> list[Client]:
    due = active().filter(Q(poll_requested=True) | Q(next_poll_at__lte=timezone.now()))
    return _claim(due.filter(trusted=trusted), limit)


def claim_chosen(ids: Collection[int], trusted: bool, limit: int) -> tuple[list[Client], set[int]]:
    """Also returns the ids that must wait, as they are held or past the limit."""
    chosen = Client.objects.filter(pk__in=ids, trusted=trusted)
    claimed = _claim(chosen, limit)
    return claimed, set(chosen.values_list("pk", flat=True)) - {client.pk for client in claimed}


def held(client: Client) -> QuerySet[Client]:
    """Empty once the client was removed, or another bot took over."""
    return Client.objects.filter(pk=client.pk, holder=client.holder)


def take_back(client: Client) -> Client:
    """Within a transaction: the client, locked. A poll that is under way will save nothing."""
    if not Client.objects.filter(pk=client.pk).update(holder="", held_until=None):
        raise BadInput(f"{client.name} has been removed")
    return Client.objects.get(pk=client.pk)


def renew(clients: Collection[Client]) -> None:
    for client in clients:
        held(client).update(held_until=Now() + LEASE)


def postpone(client: Client, seconds: float, problem: str) -> None:
    later = timezone.now() + timedelta(seconds=seconds)
    held(client).update(next_poll_at=later, problem=problem)


def release(client: Client) -> None:
    held(client).update(holder="", held_until=None)


def _claim(clients: QuerySet[Client], limit: int) -> list[Client]:
    free = clients.filter(Q(held_until=None) | Q(held_until__lt=Now()))
    claimed: list[Client] = []
    first = free.order_by("-poll_requested", "next_poll_at")[:limit]
    for pk, was_requested in first.values_list("pk", "poll_requested"):
        holder, same = uuid4().hex, free.filter(pk=pk, poll_requested=was_requested)
        if same.update(holder=holder, held_until=Now() + LEASE, poll_requested=False):
            for client in Client.objects.filter(pk=pk, holder=holder):
                client.poll_requested = was_requested  # in memory only, for this poll to know
                claimed.append(client)
    return claimed
