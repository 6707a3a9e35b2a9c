"""Holds back a record that may come from a wall or a broken page, until it has lasted."""

import json
from datetime import datetime, timedelta
from typing import NamedTuple

from topkcrawl.extraction.provenance import Provenance
from topkcrawl.records import timestamp
from topkcrawl.store import Record, likeness, upgrade
from topkcrawl.store.diff import digest
from topkcrawl.store.models import HeldRecord, StoredList

# A doubtful page that stays as it is for so long has really changed.
DOUBT_LASTS = timedelta(days=7)
MAX_HELD = 100  # past this, a change is dated from when the doubt ends


class Doubt(NamedTuple):
    reason: str
    may_end: bool = True  # false where the page itself shows that there is more than was read


def doubt_about(stored: StoredList, record: Record, provenance: Provenance) -> Doubt | None:
    """Why the record should not replace the list's current version."""
    if not stored.current:
        return None
    old, is_read_differently = stored.record, stored.current.extractor != provenance.extractor
    if is_read_differently:
        old = upgrade.with_new_names(old, record)
    if likeness.is_newly_locked(old, record):
        return Doubt(likeness.PARTLY_READ, may_end=False)
    is_lesser, size, k = likeness.is_lesser_part(old, record), len(record["items"]), record["k"]
    if likeness.is_short_of_count(old, record) and not provenance.goes_on:
        return Doubt(f"the page shows {size} of {k} items") if is_lesser else None
    # Later pages that failed to load, or lie behind a paywall, have not removed their items.
    if provenance.is_withheld or (is_lesser and old["complete"]):
        counted = f"only {size} of {k} items could be read"
        return Doubt(counted if size < (k or 0) else likeness.PARTLY_READ, may_end=False)
    reason = likeness.doubt_about(old, record)
    if reason == likeness.ANOTHER_LIST and is_read_differently and provenance.extractor:
        # Another extractor may well choose another of the page's lists, under the same title.
        # One that is unknown may be the same, as when a crawl's file is imported.
        return Doubt(reason) if likeness.is_retitled(old, record) else None
    return Doubt(reason) if reason else None


def yields_to_rule(doubt: Doubt, stored: StoredList, record: Record) -> bool:
    """Whether the user's new rule ends the doubt. It cannot make a part of the same list whole."""
    is_taught = record["confidence"] == 1  # a pattern may not have matched this page
    return is_taught and (doubt.may_end or not likeness.do_most_names_agree(stored.record, record))


def hold(stored: StoredList, record: Record, extractor: str) -> None:
    """Notes a doubted record. One that is unlike the last begins the wait anew."""
    at, held = datetime.fromisoformat(record["fetched_at"]), HeldRecord.objects.filter(list=stored)
    row = held.order_by("pk").last()
    last = json.loads(row.record) if row else None
    if last and at < datetime.fromisoformat(last["fetched_at"]):
        return  # from a slower crawl
    if not stored.doubted_since or (last and not _is_like(last, record)):
        held.delete()
        stored.doubted_since = at
    elif not (row and last) or row.extractor != extractor:
        held.delete()  # they cannot be compared with this one, which takes their place
        record = record | {"fetched_at": timestamp(stored.doubted_since)}
    elif digest(last) == digest(record) or held.count() >= MAX_HELD:
        return
    HeldRecord.objects.create(list=stored, extractor=extractor, record=json.dumps(record))


def has_lasted(stored: StoredList, at: datetime) -> bool:
    return stored.doubted_since is not None and at - stored.doubted_since >= DOUBT_LASTS


def held_records(stored: StoredList) -> list[Record]:
    """Oldest first."""
    held = HeldRecord.objects.filter(list=stored).order_by("pk")
    return list(map(json.loads, held.values_list("record", flat=True)))


def end_doubt(stored: StoredList) -> None:
    if stored.doubted_since:
        HeldRecord.objects.filter(list=stored).delete()
        stored.doubted_since = None


def _is_like(held: Record, record: Record) -> bool:
    shorter, longer = sorted(len(each["items"]) for each in (held, record))
    is_as_long = shorter > likeness.MUCH_SHORTER * longer
    return is_as_long and likeness.doubt_about(held, record) != likeness.ANOTHER_LIST
