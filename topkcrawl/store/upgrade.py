"""Compares a record with a version that another extractor read.

The version's kept pages are read again, and that baseline is compared as usual. Where there is
no baseline, only what does not depend on the details of a reading is reported.
"""

from collections import Counter
from typing import Any

from topkcrawl.extraction.provenance import UNKNOWN_EXTRACTOR, Provenance, rule_in
from topkcrawl.records import RankedList
from topkcrawl.store.diff import STATED_RANK, Difference, items_by_name
from topkcrawl.store.likeness import do_most_names_agree
from topkcrawl.store.models import StoredList
from topkcrawl.text import plain_words

# These say when a page was written, when and how surely it was read, and not what it holds.
FETCH_FIELDS = (
    "id",
    "main",
    "url",
    "fetched_at",
    "confidence",
    "scores",
    "rendered",
    "published",
    "modified",
)
MAX_RENAMED_ITEMS = 1000  # each is compared with every other


def is_correction(earlier: str, extractor: str) -> bool:
    """Whether the user has given the page a rule, or another one, since the earlier extractor."""
    return rule_in(extractor) not in ("", rule_in(earlier))


def usable_baseline(
    stored: StoredList, record: RankedList, provenance: Provenance
) -> RankedList | None:
    """The list's kept pages as the record's extractor reads them, if that can be trusted."""
    baseline, extractor = provenance.baseline, provenance.extractor
    if not (baseline and stored.current):
        return None
    if stored.current.extractor == extractor or stored.pages_id != baseline.pages_id:
        return None  # another crawl came first
    reread = RankedList.from_dict(baseline.record)
    if do_most_names_agree(reread, record):
        return reread
    # Either the list has changed wholly, or the old pages are misread now, as they may be by a
    # rule that was taught after a redesign.
    is_misread = do_most_names_agree(stored.record, record)
    return None if is_misread or is_correction(stored.current.extractor, extractor) else reread


def holds_all_of(old: RankedList, new: RankedList) -> bool:
    """Whether `new` says all that `old` does. It may have gained fields."""
    return _holds(old.to_dict() | dict.fromkeys(FETCH_FIELDS), new.to_dict())


def _holds(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return all(_holds(value, new.get(name)) for name, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_holds, old, new))
    return old is None or bool(old == new)


def reportable(
    found: list[Difference], old: RankedList, new: RankedList, extractors: tuple[str, str]
) -> list[Difference]:
    """The differences that count as changes between versions of two extractors.

    These are arrivals, exits and moves. A record from a file or a program may well be of the same
    extractor, so there a changed number counts too.
    """
    numbers = _numbers(old) & _numbers(new) if UNKNOWN_EXTRACTOR in extractors else set()
    return [
        change
        for change in found
        if change.kind != "changed"
        or change.attribute == STATED_RANK
        or (change.name, change.attribute) in numbers
    ]


def _numbers(record: RankedList) -> set[tuple[str, str]]:
    """The item and the attribute of each cell that holds a number."""
    return {
        (item.name, attribute)
        for item in record.items
        for attribute, cell in item.attributes.items()
        if isinstance(cell.value, int | float)
    }


def with_new_names(old: RankedList, new: RankedList) -> RankedList:
    """The old record, with the new name for each item whose name only gained or lost words."""
    before, after = items_by_name(old), items_by_name(new)
    gone, come = (
        {item.name: set(plain_words(item.name)) for key, item in own.items() if key not in other}
        for own, other in ((before, after), (after, before))
    )
    if max(len(gone), len(come)) > MAX_RENAMED_ITEMS:
        return old
    pairs = [
        (was, now)
        for was, earlier in gone.items()
        for now, words in come.items()
        if earlier and words and (earlier <= words or words <= earlier)
    ]
    uses = Counter(name for pair in pairs for name in pair)
    names = {was: now for was, now in pairs if uses[was] == uses[now] == 1}
    return old.replace(
        items=[item.replace(name=names.get(item.name, item.name)) for item in old.items]
    )
