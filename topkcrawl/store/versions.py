"""Adds a list's versions, each with its changes."""

from datetime import datetime
from typing import Any

from topkcrawl.store import Record, upgrade
from topkcrawl.store.diff import (
    Difference,
    differences,
    digest,
    earlier_ranks,
    fingerprint,
    has_same_headings,
)
from topkcrawl.store.entities.mentions import change_fields, note_version
from topkcrawl.store.entities.renames import with_renames
from topkcrawl.store.index.tables import index_list
from topkcrawl.store.labels import label_list
from topkcrawl.store.likeness import do_most_names_agree
from topkcrawl.store.models import Address, Change, Mention, StoredList, Version
from topkcrawl.store.order import SHUFFLES_AS_PROOF, count_shuffles, tied_ranks


def time_of(record: Record) -> datetime:
    return datetime.fromisoformat(record["fetched_at"])


def update(
    stored: StoredList, record: Record, extractor: str, accepted_at: datetime | None = None
) -> None:
    """Makes the record the list's current one. The caller saves `stored`."""
    if not stored.current:
        note_version(stored.pk, None, record, time_of(record))
        _add(stored, record, extractor, [])
    elif stored.current.extractor == extractor:
        _compare_as_usual(stored, record, accepted_at)
    else:
        _compare_without_baseline(stored, record, extractor, accepted_at)


def add_baseline(stored: StoredList, baseline: Record, extractor: str) -> None:
    """The current version's pages as another extractor reads them. It brings no changes."""
    assert stored.current
    old, earlier_digest = stored.record, stored.current.digest
    note_version(stored.pk, old, baseline, time_of(baseline), is_upgrade=True)
    if upgrade.holds_all_of(old, baseline):
        _adopt(stored, baseline, extractor)
    else:
        old = upgrade.with_new_names(old, baseline)
        _forget_misread_names(stored, old, baseline)
        _add(stored, baseline, extractor, [], starts_anew=not do_most_names_agree(old, baseline))
    # The addresses that showed these pages have not fallen behind.
    showing = Address.objects.filter(list=stored, digest=earlier_digest)
    showing.update(digest=stored.current.digest, extractor=extractor)


def make_findable(stored: StoredList, record: Record) -> None:
    index_list(stored.pk, record | {"url": stored.url})
    label_list(stored.pk, record)


def _compare_as_usual(stored: StoredList, record: Record, accepted_at: datetime | None) -> None:
    assert stored.current
    old = stored.record
    note_version(stored.pk, old, record, time_of(record))
    old, found = with_renames(stored.pk, old, record)
    found = _without_idle_moves(stored, old, record, [*found, *differences(old, record)])
    if found or len(old["items"]) != len(record["items"]) or not has_same_headings(old, record):
        _add(stored, record, stored.current.extractor, found, accepted_at=accepted_at)
    else:  # links, pictures, descriptions, ages and the order of ties follow the page
        _refresh(stored, record)


def _compare_without_baseline(
    stored: StoredList, record: Record, extractor: str, accepted_at: datetime | None
) -> None:
    assert stored.current
    old, earlier = stored.record, stored.current.extractor
    note_version(stored.pk, old, record, time_of(record))
    if upgrade.holds_all_of(old, record):
        _adopt(stored, record, extractor or earlier)
        return
    differs = any(differences(old, record))
    old, _ = with_renames(stored.pk, upgrade.with_new_names(old, record), record)
    found = _without_idle_moves(stored, old, record, list(differences(old, record)))
    starts_anew = not do_most_names_agree(old, record)
    if starts_anew and upgrade.is_correction(earlier, extractor):
        _forget_misread_names(stored, old, record)
    _add(
        stored,
        record,
        extractor,
        upgrade.reportable(found, old, record, (earlier, extractor)),
        read_differently=differs,
        starts_anew=starts_anew,
        accepted_at=accepted_at,
    )


def _without_idle_moves(
    stored: StoredList, old: Record, new: Record, found: list[Difference]
) -> list[Difference]:
    """Leaves out the moves of a list that the site shuffles, and those among tied rows."""
    stored.shuffles = count_shuffles(stored.shuffles, new, earlier_ranks(old, new))
    if stored.shuffles >= SHUFFLES_AS_PROOF:
        return [change for change in found if change.kind != "moved"]
    moves = [change for change in found if change.kind == "moved"]
    names = {item["rank"]: item["name"] for item in new["items"]}
    # A changed cell, such as a goal difference, may be what broke the tie.
    changed = {change.name for change in found if change.kind != "moved"}
    earlier_ties = tied_ranks(old)
    idle: set[Difference] = set()
    for ranks in tied_ranks(new):
        if ranks in earlier_ties and changed.isdisjoint(names[rank] for rank in ranks):
            idle.update(move for move in moves if move.old in ranks and move.new in ranks)
    return [change for change in found if change not in idle]


def _add(
    stored: StoredList, record: Record, extractor: str, found: list[Difference], **fields: Any
) -> None:
    at = time_of(record)
    version = Version.objects.create(
        list=stored,
        at=at,
        digest=digest(record),
        record=stored.serialised(record),
        title=record["title"],
        extractor=extractor,
        **fields,
    )
    if found:
        rows = change_fields(stored.pk, stored.record, record, found)
        Change.objects.bulk_create(
            Change(list=stored, version=version, at=at, **row) for row in rows
        )
    make_findable(stored, record)
    stored.current, stored.title, stored.fingerprint = version, record["title"], fingerprint(record)


def _refresh(stored: StoredList, record: Record) -> None:
    assert stored.current
    stored.current.record, stored.current.digest = stored.serialised(record), digest(record)
    stored.current.save(update_fields=["record", "digest", "extractor"])
    stored.fingerprint = fingerprint(record)


def _adopt(stored: StoredList, record: Record, extractor: str) -> None:
    """Another extractor gives all that the current version has, so that needs no successor."""
    assert stored.current
    if not upgrade.holds_all_of(record, stored.record):
        make_findable(stored, record)
    stored.current.extractor = extractor
    _refresh(stored, record)


def _forget_misread_names(stored: StoredList, old: Record, new: Record) -> None:
    """Names that never were items must not count as having left, unless changes speak of them."""
    names = {item["name"] for item in old["items"]} - {item["name"] for item in new["items"]}
    told = Change.objects.filter(list=stored).values("name")
    Mention.objects.filter(list=stored, name__in=names).exclude(name__in=told).delete()
