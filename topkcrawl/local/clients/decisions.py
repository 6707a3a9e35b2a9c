"""Approves, rejects, pauses and resumes clients. Each returns whether it changed anything."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from topkcrawl.local.clients import local_lists
from topkcrawl.local.clients.matching import text_key
from topkcrawl.local.clients.models import Client


def fingerprint(client: Client) -> str:
    """A hash of what the operator is asked to approve, which shows if the owner has edited it."""
    return text_key(ascii((client.name, client.area, client.urls)).encode().hex())


def approve(client: Client) -> bool:
    """Approve the client, unless its URLs or area changed since it was loaded. A pause stays."""
    same = Client.objects.filter(approved=False, area=client.area, urls=client.urls)
    return _decide(client, same, approved=True, rejection=None, last_approved=None)


def reject(client: Client, reason: str) -> bool:
    return _decide(client, Client.objects.filter(approved=False, rejection=None), rejection=reason)


def pause(client: Client, reason: str) -> bool:
    return _decide(client, Client.objects.filter(paused=False), paused=True, pause_reason=reason)


def resume(client: Client) -> bool:
    return _decide(client, Client.objects.filter(paused=True), paused=False, pause_reason="")


def _decide(client: Client, undecided: QuerySet[Client], **fields: Any) -> bool:
    own = undecided.filter(pk=client.pk)
    is_new = own.update(**fields, decided_at=timezone.now(), poll_requested=True)
    local_lists.show_or_hide(client)
    return bool(is_new)
