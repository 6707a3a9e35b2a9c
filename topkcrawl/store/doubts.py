"""Holds back a record that may come from a wall or a broken page, until it has lasted."""

import json
from datetime import timedelta
from typing import NamedTuple

from topkcrawl.extraction.page.obstacles import LOCKED
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.records import RankedList, timestamp
from topkcrawl.store.diff import columns_of, digest, has_same_title, items_by_name
from topkcrawl.store.likeness import HARDLY_THE_SAME, MOSTLY_THE_SAME, is_retitled, shared_names
from topkcrawl.store.models import HeldRecord, StoredList
from topkcrawl.store.upgrade import with_new_names

# A doubtful page that stays as it is for so long has really changed.
DOUBT_LASTS = timedelta(days=7)
MAX_HELD = 100  # past this, a change is dated from when the doubt ends
# A list that keeps no more than this share of its length has not just lost an item or two.
MUCH_SHORTER = 0.7
# Cells that say "Subscribe to see" in place of their values.
MIN_LOCKED_CELLS, MAX_LOCK_CHARS = 2, 50
PARTLY_READ = "only part of the list could be read"


class Doubt(NamedTuple):
    reason: str
    may_end: bool = True  # false where the page itself shows that there is more than was read


def doubt_about(stored: StoredList, record: RankedList, provenance: Provenance) -> Doubt | None:
    """Why the record should not replace the list's current version, or None."""
    if not stored.current:
        return None
    is_read_differently = stored.current.extractor != provenance.extractor
    old = with_new_names(stored.record, record) if is_read_differently else stored.record
    if _locked_cells(record) >= _locked_cells(old) + MIN_LOCKED_CELLS:
        return Doubt(PARTLY_READ, may_end=False)
    is_lesser, size, k = _is_lesser_part(old, record), len(record.items), record.k
    if is_short_of_count(old, record) and not provenance.goes_on:
        return Doubt(f"the page shows {size} of {k} items") if is_lesser else None
    # Later pages that failed to load, or lie behind a paywall, have not removed their items.
    if provenance.is_withheld or (is_lesser and old.complete):
        counted = f"only {size} of {k} items could be read"
        return Doubt(counted if size < (k or 0) else PARTLY_READ, may_end=False)
    if is_lesser:  # of a list that never was whole, and whose part may really shrink
        return Doubt(PARTLY_READ)
    if _is_only_the_start(old, record):
        return Doubt("the page shows only the start of the list")
    # Another extractor may well choose another of the page's lists, under the same title.
    # One that is unknown may be the same, as when a crawl's file is imported.
    if is_read_differently and provenance.extractor and not is_retitled(old, record):
        return None
    return Doubt("the page shows another list") if is_another_list(old, record) else None


def is_short_of_count(old: RankedList, new: RankedList) -> bool:
    """Whether `new` is the same list from its first place on, with fewer items than it states."""
    if new.complete or not 0 < len(new.items) < (new.k or 0):
        return False
    return (new.items[0].stated_rank or 1) <= 1 and shared_names(new, old) >= MOSTLY_THE_SAME


def is_another_list(old: RankedList, new: RankedList) -> bool:
    """Whether `new` looks like the list on a wall or an error page, in any language."""
    if _is_lesser_part(old, new) or _is_only_the_start(old, new):
        return False
    is_titled_anew = not has_same_title(old, new)
    # A wall keeps the old title, or has one that announces no list.
    if shared_names(old, new) >= HARDLY_THE_SAME or (is_titled_anew and new.k == len(new.items)):
        return False
    # A chart whose entries have all changed keeps its form.
    has_lost_numbers = old.order != "none" and new.order == "none"
    has_lost_columns = bool(old.schema) and columns_of(old).isdisjoint(columns_of(new))
    if has_lost_numbers or has_lost_columns or _usual_fields(old) != _usual_fields(new):
        return True
    if is_titled_anew and (old.schema or "description" in _usual_fields(old)):
        return False  # a box of links on an error page has neither columns nor descriptions
    return len(new.items) not in (len(old.items), new.k) or is_retitled(old, new)


def hold(stored: StoredList, record: RankedList, extractor: str) -> list[RankedList]:
    """Keeps a doubted record. Once the doubt has lasted, returns all that are kept, oldest first.

    A record that is unlike the one before begins the wait anew.
    """
    held = HeldRecord.objects.filter(list=stored).order_by("pk")
    row, at, is_new = held.last(), record.fetch_time, True
    last = row.parsed() if row else None
    if last and at < last.fetch_time:  # from a slower crawl
        is_new = False
    elif not stored.doubted_since or (last and not _is_like(last, record)):
        held.delete()
        stored.doubted_since = at
    elif not (row and last) or row.extractor != extractor:
        held.delete()  # they cannot be compared with this one, which takes their place
        record = record.replace(fetched_at=timestamp(stored.doubted_since))
    else:
        is_new = digest(last) != digest(record) and held.count() < MAX_HELD
    if is_new:
        held.create(list=stored, extractor=extractor, record=json.dumps(record.to_dict()))
    has_lasted = stored.doubted_since and at - stored.doubted_since >= DOUBT_LASTS
    return [row.parsed() for row in held.all()] if has_lasted else []


def end_doubt(stored: StoredList) -> None:
    if stored.doubted_since:
        HeldRecord.objects.filter(list=stored).delete()
        stored.doubted_since = None


def _is_like(held: RankedList, record: RankedList) -> bool:
    shorter, longer = sorted(len(each.items) for each in (held, record))
    return shorter > MUCH_SHORTER * longer and not is_another_list(held, record)


def _is_lesser_part(old: RankedList, new: RankedList) -> bool:
    """Whether `new` is not complete, and is shorter or starts later than `old`."""
    was, now = ([item.stated_rank for item in record.items] for record in (old, new))
    return not new.complete and (len(now) < len(was) or (was[:1] == [1] and (now[0] or 1) > 1))


def _is_only_the_start(old: RankedList, new: RankedList) -> bool:
    """Whether `new` is much shorter than `old`, and holds just what came first on that page."""
    was, now = (
        [name for name, _ in items_by_name(record)][:: -1 if record.order == "desc" else 1]
        for record in (old, new)
    )
    is_resized = len(now) not in (len(was), new.k)
    return is_resized and len(now) <= MUCH_SHORTER * len(was) and now == was[: len(now)]


def _usual_fields(record: RankedList) -> set[str]:
    """Which of a link, a picture and a description most of its items have."""
    items, fields = record.items, ("url", "image", "description")
    return {name for name in fields if sum(bool(getattr(i, name)) for i in items) > len(items) / 2}


def _locked_cells(record: RankedList) -> int:
    texts = (cell.text for item in record.items for cell in item.attributes.values())
    return sum(bool(LOCKED.search(text)) for text in texts if len(text) < MAX_LOCK_CHARS)
