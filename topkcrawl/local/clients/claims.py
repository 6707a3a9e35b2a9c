"""Lets a bot claim a client to poll. A claim is a lease, so a bot that dies blocks it briefly."""

from collections.abc import Collection
from datetime import timedelta
from uuid import uuid4

from django.db.models import Q, QuerySet
from django.utils import timezone

from topkcrawl.errors import BadInput
from topkcrawl.local.clients.models import Client
from topkcrawl.store.lease import Lease

LEASE = Lease("held_until", timedelta(seconds=30))


def active() -> QuerySet[Client]:
    return Client.objects.filter(approved=True, paused=False)


def request_poll(client: Client) -> None:
    """Has a running bot poll it at once, or again after the poll that is under way."""
    Client.objects.filter(pk=client.pk).update(poll_requested=True)


def claim_due(trusted: bool, limit: int) -> list[Client]:
    due = active().filter(Q(poll_requested=True) | Q(next_poll_at__lte=timezone.now()))
    return _claim(due.filter(trusted=trusted), limit)


def claim_chosen(ids: Collection[int], trusted: bool, limit: int) -> tuple[list[Client], set[int]]:
    """Claims these clients. Also returns the ids that must wait, being held or past the limit."""
    chosen = Client.objects.filter(pk__in=ids, trusted=trusted)
    claimed = _claim(chosen, limit)
    return claimed, set(chosen.values_list("pk", flat=True)) - {client.pk for client in claimed}


def held(client: Client) -> QuerySet[Client]:
    """The client's row, or none once it was removed or another bot took over."""
    return Client.objects.filter(pk=client.pk, holder=client.holder)


def locked(client: Client) -> Client | None:
    """Within a transaction: the client, locked, unless its claim is lost."""
    return held(client).select_for_update().first()


def take_back(client: Client) -> Client:
    """Ends any claim, so that a poll under way saves nothing. Call it within a transaction."""
    if not LEASE.release(Client.objects.filter(pk=client.pk), holder=""):
        raise BadInput(f"{client.name} has been removed")
    return Client.objects.get(pk=client.pk)


def renew(clients: Collection[Client]) -> None:
    for client in clients:
        LEASE.renew(held(client))


def postpone(client: Client, seconds: float, problem: str) -> None:
    later = timezone.now() + timedelta(seconds=seconds)
    held(client).update(next_poll_at=later, problem=problem)


def release(client: Client) -> None:
    LEASE.release(held(client), holder="")


def _claim(clients: QuerySet[Client], limit: int) -> list[Client]:
    claimed: list[Client] = []
    first = LEASE.free(clients).order_by("-poll_requested", "next_poll_at")[:limit]
    for pk, was_requested in first.values_list("pk", "poll_requested"):
        holder, same = uuid4().hex, clients.filter(pk=pk, poll_requested=was_requested)
        if LEASE.take(same, holder=holder, poll_requested=False):
            for client in Client.objects.filter(pk=pk, holder=holder):
                client.poll_requested = was_requested  # in memory only, for this poll to know
                claimed.append(client)
    return claimed
