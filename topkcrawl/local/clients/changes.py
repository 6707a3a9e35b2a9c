"""Lists the changes to entries, and prunes old entries and changes."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from topkcrawl.local.clients.models import Client, Entry, EntryChange
from topkcrawl.records import timestamp
from topkcrawl.store.database import batches
from topkcrawl.store.wording import edit_in_words


def entry_changes(
    clients: QuerySet[Client] | None = None,
    since: datetime | None = None,
    *,
    first_readings: bool = False,
) -> QuerySet[EntryChange]:
    """The changes to entries that are not hidden, the oldest first."""
    found = EntryChange.objects.filter(entry__hidden=False)
    if clients is not None:
        found = found.filter(entry__client__in=clients)
    if since:
        found = found.filter(at__gte=since)
    if not first_readings:
        found = found.filter(first_reading=False)
    return found.select_related("entry__client").order_by("at", "entry__client", "pk")


def describe_changes(changes: QuerySet[EntryChange]) -> Iterator[dict[str, Any]]:
    for change in changes.iterator():
        entry, client = change.entry, change.entry.client
        yield {
            "at": timestamp(change.at),
            "kind": change.kind,
            "field": change.field or None,
            "old": change.old,
            "new": change.new,
            "first_reading": change.first_reading,
            "entry_id": entry.pk,
            "entry_kind": entry.kind,
            "title": entry.title,
            "url": entry.url,
            "client": client.name,
            "area": client.area_name,
            "area_id": client.area,
        }


def entry_change_in_words(row: dict[str, Any]) -> str:
    """What happened to an entry, as the words that follow its title. Takes a described change."""
    if row["kind"] == "new":
        return f"is a new {row['entry_kind']}"
    if row["kind"] == "revived":
        return "is back"
    if row["kind"] == "retired":
        return "has ended" if row["entry_kind"] in ("offer", "event") else "is no longer listed"
    field = "last day" if row["field"] == "ends" else row["field"]
    return edit_in_words(field, row["old"], row["new"], is_name=field == "title")


def prune_entries(before: datetime, *, dry_run: bool = False) -> int:
    """Drops the entries retired before then, with their changes, and all changes as old.

    A hidden entry stays, or it would be shown if it returned.
    """
    doomed = Entry.objects.filter(retired_at__lt=before, hidden=False)
    ids = list(doomed.values_list("pk", flat=True))
    if dry_run:
        return len(ids)
    mark = min(before, timezone.now())
    unmarked = Client.objects.filter(Q(pruned_before=None) | Q(pruned_before__lt=mark))
    unmarked.update(pruned_before=mark)
    for some in batches(ids):
        batch = doomed.filter(pk__in=some)
        with transaction.atomic():  # waits for a poll that may revive one
            owners = Client.objects.filter(pk__in=batch.values("client")).order_by("pk")
            list(owners.select_for_update().values_list("pk"))
            batch.delete()
    EntryChange.objects.filter(at__lt=before).delete()
    return len(ids)
