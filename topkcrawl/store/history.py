"""Lists the recorded changes, and prunes old versions."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from topkcrawl.records import timestamp
from topkcrawl.store.database import batches
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.entities.renames import fold_renames
from topkcrawl.store.lists import lists_at
from topkcrawl.store.models import Change, KeptPages, Mention, SavedResponse, StoredList, Version


def changes(
    url: str | None, since: datetime | None, item: str | None = None
) -> Iterator[tuple[StoredList, list[Change]]]:
    """The changes that each new version brought, oldest first. `item` is any name of one."""
    found = Change.objects.all()
    found = found.filter(list__in=lists_at(url)) if url else found
    if since:  # a change that is dated before it was believed must not escape a daily script
        accepted = Version.objects.filter(accepted_at__gte=since)
        found = found.filter(Q(at__gte=since) | Q(version__in=accepted))
    entities = Entities()
    if item:
        found = found.filter(is_about(entities.mentions_named(item)))
    yield from by_version(found, entities)


def read_differently(url: str | None, since: datetime | None) -> QuerySet[Version]:
    """The versions that were read differently from the one before, and brought no change."""
    found = Version.objects.filter(list__in=lists_at(url), read_differently=True, changes=None)
    found = found.filter(at__gte=since) if since else found
    return found.select_related("list").defer("record").order_by("at", "id")


def for_showing(found: QuerySet[Change]) -> QuerySet[Change]:
    """Leaves out the lists that are out of sight, and loads all that `change_as_json` reads."""
    found = found.filter(list__is_ruled_out=False, list__hidden_for=0)
    return found.select_related("list", "version").defer("version__record")


def is_about(mentions: QuerySet[Mention]) -> Q:
    """A filter for the changes of the items that these mentions stand for."""
    named = mentions.filter(list=OuterRef("list"), name=OuterRef("name"))
    is_meant = Q(mention=None) | Q(mention__in=mentions.values("pk"))
    return Q(Exists(named), is_meant, list__in=mentions.values("list"))


def by_version(
    found: QuerySet[Change], entities: Entities
) -> Iterator[tuple[StoredList, list[Change]]]:
    found = for_showing(found).order_by("at", "version_id", "id")
    for _, group in groupby(found.iterator(), key=attrgetter("version_id")):
        batch = list(group)
        if {"added", "removed"} <= {change.kind for change in batch}:
            batch = fold_renames(batch, entities.of_list(batch[0].list_id))
        yield batch[0].list, batch


def change_as_json(change: Change) -> dict[str, Any]:
    return {
        "kind": change.kind,
        "name": change.name,
        "url": change.list.url,
        "at": timestamp(change.at),
        "old": change.old,
        "new": change.new,
        "attribute": change.attribute,
        "title": change.version.title,
        "section": change.version.section,
        "old_stated_rank": change.old_stated_rank,
        "new_stated_rank": change.new_stated_rank,
        "read_differently": change.version.read_differently,
    }


def prune(before: datetime | None, keep: int, *, dry_run: bool = False) -> int:
    """Drops versions older than `before`, with their changes, but not each list's newest `keep`."""
    rows = Version.objects.order_by("list_id", "-id").values_list("list_id", "id", "at")
    doomed = [
        version
        for _, own in groupby(rows.iterator(), key=lambda row: row[0])
        for _, version, at in list(own)[max(keep, 1) :]
        if before is None or at < before
    ]
    if not dry_run:
        for batch in batches(doomed):
            Version.objects.filter(id__in=batch).only("id").delete()
        if before:
            SavedResponse.objects.filter(used_at__lt=before).delete()
            StoredList.with_unseen.filter(confirmed_at__lt=before).update(pages=None)
        KeptPages.objects.filter(lists=None).only("id").delete()
    return len(doomed)
