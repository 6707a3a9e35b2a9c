"""Describes clients and entries as plain values, for the commands and the portal."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db.models import Count, F, QuerySet
from django.utils import timezone

from topkcrawl.local.clients.models import Client, Entry, LocalList
from topkcrawl.local.clients.problems import NOTHING_READ
from topkcrawl.local.clients.waits import waiting_until
from topkcrawl.local.entries import DETAILS
from topkcrawl.records import timestamp


def live_entries() -> QuerySet[Entry]:
    return Entry.objects.filter(retired_at=None, hidden=False)


def health(client: Client) -> str:
    if not client.approved:
        return "unapproved"
    if client.paused:
        return "paused"
    if not client.polled_at:
        return "new"
    if client.down_since:
        return "down"
    if client.is_empty:
        return "empty"
    return "partial" if client.problem else "ok"


def problem_of(client: Client) -> str | None:
    return client.problem or (NOTHING_READ if client.is_empty else None)


def detail_fields(details: dict[str, str]) -> dict[str, Any]:
    """An entry's known details as `details`, and every detail as a field of its own."""
    known = {name: details[name] for name in DETAILS if name in details}
    return {"details": known} | {name: known.get(name) for name in DETAILS}


def describe_clients() -> Iterator[dict[str, Any]]:
    entries, lists = (
        dict(rows.values_list("client").annotate(Count("pk")))
        for rows in (live_entries(), LocalList.objects.all())
    )
    for client in sorted(Client.objects.all(), key=lambda client: client.name.casefold()):
        yield {
            "name": client.name,
            "kind": client.kind,
            "area": client.area_name,
            "area_id": client.area,
            "urls": client.urls,
            "trusted": client.trusted,
            "health": health(client),
            "down_since": _stamp(client.down_since),
            "problem": problem_of(client),
            "waiting_until": _stamp(waiting_until(client)),
            "mends": [{"url": url, "like": mend["like"]} for url, mend in client.mends.items()],
            "entries": entries.get(client.pk, 0),
            "lists": lists.get(client.pk, 0),
            "last_poll": _stamp(client.polled_at),
            "last_change": _stamp(client.changed_at),
            "next_poll": _stamp(client.next_poll_at) if client.is_active else None,
        }


def describe_entries(entries: QuerySet[Entry]) -> Iterator[dict[str, Any]]:
    """Describe entries by client, the latest first, and those of one poll in page order."""
    now = timezone.now()
    rows: QuerySet[Any] = entries.annotate(
        client_name=F("client__name"),
        area_id=F("client__area"),
        area_name=F("client__area_name"),
        read_at=F("page__read_at"),
        failing_since=F("page__failing_since"),
    )
    for row in rows.order_by("client_id", "-first_seen", "pk").iterator():
        is_stale = bool(row.failing_since and row.read_at and not row.retired_at)
        yield {
            "id": row.pk,
            "title": row.title,
            "url": row.url,
            "client": row.client_name,
            "kind": row.kind,
            "summary": row.summary,
            "date": row.date and row.date.isoformat(),
            "ends": row.ends and row.ends.isoformat(),
            "image": row.image,
            **detail_fields(row.details),
            "area": row.area_name,
            "area_id": row.area_id,
            "first_seen": _stamp(row.first_seen),
            "changed_at": _stamp(row.changed_at),
            "retired_at": _stamp(row.retired_at),
            "hidden": row.hidden,
            "stale": is_stale,
            "last_confirmed": _stamp(row.read_at) if is_stale else None,
            "age_seconds": int((now - row.read_at).total_seconds()) if is_stale else None,
        }


def _stamp(moment: datetime | None) -> str | None:
    return timestamp(moment) if moment else None
