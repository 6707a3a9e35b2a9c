"""Gives out the stored lists as JSON, with their items' entities."""

from collections.abc import Collection, Iterator
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet

from topkcrawl.records import Json, timestamp
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.models import Address, StoredList, Version
from topkcrawl.urls import list_id


def lists_at(url: str | None, *, with_unseen: bool = False) -> QuerySet[StoredList]:
    """The lists of the page at any of its addresses, with the main one first. Or every list."""
    lists = (StoredList.with_unseen if with_unseen else StoredList.objects).all()
    if not url:
        return lists.order_by("id")
    is_main = Exists(Address.objects.filter(id=list_id(url), list=OuterRef("pk")))
    return lists.filter(addresses__page=list_id(url)).order_by(is_main.desc(), "id")


def record_of(stored: StoredList, entities: Entities | None = None) -> Json:
    """The last good version, with its entities and whether the page has failed since."""
    since = stored.stale_since and timestamp(stored.stale_since)
    record = (entities or Entities()).added_to(stored.record, stored.pk)
    return record | {"stale": bool(since), "stale_since": since}


def current_records(url: str | None = None, offset: int = 0) -> Iterator[Json]:
    entities = Entities()
    lists = lists_at(url).select_related("current")[offset:]
    return (record_of(stored, entities) for stored in lists.iterator(200))


def versions(
    url: str | None = None, only: Collection[int] | None = None
) -> Iterator[tuple[datetime, Json]]:
    """Every version that is kept, a list at a time, oldest first. Withdrawn lists too."""
    entities = Entities()
    found = Version.objects.filter(list__hidden_for=0).order_by("list_id", "id")
    found = found.filter(list__addresses__page=list_id(url)) if url else found
    found = found if only is None else found.filter(list__in=list(only))
    for version in found.iterator(200):
        yield version.at, entities.added_to(version.parsed(), version.list_id)
