"""Adds a list's versions, each with its changes."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from topkcrawl.records import RankedList
from topkcrawl.store import diff, upgrade
from topkcrawl.store.diff import Difference
from topkcrawl.store.entities.mentions import as_changes, update_mentions
from topkcrawl.store.entities.renames import with_renames
from topkcrawl.store.index.tables import index_lists, queue_vectors
from topkcrawl.store.labels import label_lists
from topkcrawl.store.likeness import do_most_names_agree
from topkcrawl.store.models import Address, Change, Mention, StoredList, Version
from topkcrawl.store.order import SHUFFLES_AS_PROOF, count_shuffles, tied_ranks


def update(
    stored: StoredList, record: RankedList, extractor: str, accepted_at: datetime | None = None
) -> None:
    """Makes the record the list's current one. The caller saves `stored`."""
    if not stored.current:
        update_mentions(stored.pk, None, record)
        _add(stored, record, extractor)
        return
    old, earlier = stored.record, stored.current.extractor
    update_mentions(stored.pk, old, record)
    if earlier == extractor:
        _compare(stored, old, record, accepted_at)
    elif upgrade.holds_all_of(old, record):
        _adopt(stored, record, extractor or earlier)
    else:
        _compare_without_baseline(stored, old, record, extractor, accepted_at)


def add_baseline(stored: StoredList, baseline: RankedList, extractor: str) -> None:
    """Adds the current version's pages as another extractor reads them, with no changes."""
    assert stored.current
    old, earlier_digest = stored.record, stored.current.digest
    update_mentions(stored.pk, old, baseline, is_upgrade=True)
    if upgrade.holds_all_of(old, baseline):
        _adopt(stored, baseline, extractor)
    else:
        old = upgrade.with_new_names(old, baseline)
        _forget_misread_names(stored, old, baseline)
        _add(stored, baseline, extractor, starts_anew=not do_most_names_agree(old, baseline))
    # The addresses that showed these pages have not fallen behind.
    showing = Address.objects.filter(list=stored, digest=earlier_digest)
    showing.update(digest=stored.current.digest, extractor=extractor)


def make_findable(stored: StoredList) -> None:
    """Indexes and labels the list's current version."""
    index_lists([stored])
    queue_vectors([stored])
    label_lists([stored])


def _compare(
    stored: StoredList, old: RankedList, new: RankedList, accepted_at: datetime | None
) -> None:
    """Adds a version if the list has changed, for two records of one extractor."""
    assert stored.current
    old, renames = with_renames(stored.pk, old, new)
    found = _without_idle_moves(stored, old, new, [*renames, *diff.differences(old, new)])
    has_same_form = diff.columns_of(old) == diff.columns_of(new) and len(old.items) == len(
        new.items
    )
    if found or not has_same_form or not diff.has_same_title(old, new):
        _add(stored, new, stored.current.extractor, found, accepted_at=accepted_at)
    else:  # links, pictures, descriptions, ages and the order of ties follow the page
        _overwrite(stored, new)
        if old.section != new.section:
            make_findable(stored)


def _compare_without_baseline(
    stored: StoredList,
    old: RankedList,
    new: RankedList,
    extractor: str,
    accepted_at: datetime | None,
) -> None:
    """Adds a version of another extractor, with only the changes that are surely the site's."""
    assert stored.current
    earlier, differs = stored.current.extractor, any(diff.differences(old, new))
    old, _ = with_renames(stored.pk, upgrade.with_new_names(old, new), new)
    found = _without_idle_moves(stored, old, new, list(diff.differences(old, new)))
    starts_anew = not do_most_names_agree(old, new)
    if starts_anew and upgrade.is_correction(earlier, extractor):
        _forget_misread_names(stored, old, new)
    found = [] if starts_anew else upgrade.reportable(found, old, new, (earlier, extractor))
    flags = {"read_differently": differs, "starts_anew": starts_anew}
    _add(stored, new, extractor, found, accepted_at=accepted_at, **flags)


def _without_idle_moves(
    stored: StoredList, old: RankedList, new: RankedList, found: list[Difference]
) -> list[Difference]:
    """Leaves out the moves of a list that the site shuffles, and those among tied rows."""
    earlier_ranks = [old.items[at].rank for at in diff.earlier_indexes(old, new).values()]
    stored.shuffles = count_shuffles(stored.shuffles, new, earlier_ranks)
    if stored.shuffles >= SHUFFLES_AS_PROOF:
        return [change for change in found if change.kind != "moved"]
    moves = [change for change in found if change.kind == "moved"]
    names = {item.rank: item.name for item in new.items}
    # A changed cell, such as a goal difference, may be what broke the tie.
    changed = {change.name for change in found if change.kind != "moved"}
    earlier_ties = tied_ranks(old)
    idle: set[Difference] = set()
    for ranks in tied_ranks(new):
        if ranks in earlier_ties and changed.isdisjoint(names[rank] for rank in ranks):
            idle.update(move for move in moves if move.old in ranks and move.new in ranks)
    return [change for change in found if change not in idle]


def _add(
    stored: StoredList,
    record: RankedList,
    extractor: str,
    found: Sequence[Difference] = (),
    **fields: Any,
) -> None:
    version = Version.objects.create(
        list=stored,
        at=record.fetch_time,
        digest=diff.digest(record),
        record=stored.serialised(record),
        title=record.title,
        section=record.section,
        extractor=extractor,
        **fields,
    )
    if found:
        Change.objects.bulk_create(as_changes(version, stored.record, record, found))
    stored.current, stored.title = version, record.title
    stored.fingerprint = diff.fingerprint(record)
    make_findable(stored)


def _overwrite(stored: StoredList, record: RankedList) -> None:
    """Puts the record into the current version."""
    assert stored.current
    stored.current.record, stored.current.digest = stored.serialised(record), diff.digest(record)
    stored.current.section = record.section
    stored.current.save(update_fields=["record", "digest", "section", "extractor"])
    stored.fingerprint = diff.fingerprint(record)


def _adopt(stored: StoredList, record: RankedList, extractor: str) -> None:
    """Passes the current version to another extractor, whose record holds all that it has."""
    assert stored.current
    has_gained = not upgrade.holds_all_of(record, stored.record)
    stored.current.extractor = extractor
    _overwrite(stored, record)
    if has_gained:
        make_findable(stored)


def _forget_misread_names(stored: StoredList, old: RankedList, new: RankedList) -> None:
    """Deletes the mentions of names that never were items, unless changes speak of them."""
    names = {item.name for item in old.items} - {item.name for item in new.items}
    told = Change.objects.filter(list=stored).values("name")
    Mention.objects.filter(list=stored, name__in=names).exclude(name__in=told).delete()
