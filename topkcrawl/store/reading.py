"""The stored lists, as records."""

import json
from collections.abc import Iterator
from datetime import datetime

from django.db.models import QuerySet

from topkcrawl.records import list_id, timestamp
from topkcrawl.store import Record
from topkcrawl.store.models import StoredList, Version


def lists_at(url: str | None) -> QuerySet[StoredList]:
    """The list under any of its addresses, or every list."""
    lists = StoredList.objects.all()
    return lists.filter(addresses__id=list_id(url)) if url else lists


def record_of(stored: StoredList) -> Record:
    """The last good version, with whether the page has failed since."""
    since = stored.stale_since and timestamp(stored.stale_since)
    return stored.record | {"stale": bool(since), "stale_since": since}


def current_records(url: str | None = None) -> Iterator[Record]:
    return map(record_of, lists_at(url).select_related("current").order_by("id").iterator(200))


def versions(url: str | None = None) -> Iterator[tuple[datetime, Record]]:
    """Every version that is kept, a list at a time, oldest first."""
    found = Version.objects.filter(list__in=lists_at(url)).order_by("list_id", "id")
    for version in found.iterator(200):
        yield version.at, json.loads(version.record)
