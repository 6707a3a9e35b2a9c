"""Compares a record with a version that another extractor read.

The version's kept pages are read again, and that baseline is compared as usual. Where there is
no baseline, only what does not depend on the details of a reading is reported.
"""

from collections import Counter
from typing import Any

from topkcrawl.extraction.provenance import UNKNOWN_EXTRACTOR, Baseline, rule_in
from topkcrawl.store import Record
from topkcrawl.store.diff import STATED_RANK, Difference, items_by_name
from topkcrawl.store.likeness import do_most_names_agree
from topkcrawl.store.models import StoredList
from topkcrawl.text import plain_words

# These say when and how surely a page was read, and not what it holds.
OF_THE_READING = ("id", "url", "fetched_at", "confidence", "scores", "rendered")
MAX_RENAMED_ITEMS = 1000  # each is compared with every other


def is_correction(earlier: str, extractor: str) -> bool:
    """Whether the user has given the page a rule, or another one, since the earlier extractor."""
    return rule_in(extractor) not in ("", rule_in(earlier))


def is_usable(baseline: Baseline, stored: StoredList, record: Record, extractor: str) -> bool:
    assert stored.current
    if stored.current.extractor == extractor or stored.pages_id != baseline.pages_id:
        return False  # another crawl came first
    if do_most_names_agree(baseline.record, record):
        return True
    # Either the list has changed wholly, or the old pages are misread now, as they may be by a
    # rule that was taught after a redesign.
    is_misread = do_most_names_agree(stored.record, record)
    return not (is_misread or is_correction(stored.current.extractor, extractor))


def holds_all_of(old: Record, new: Record) -> bool:
    """Whether `new` says all that `old` does. It may have gained fields."""
    return _holds({name: old[name] for name in old if name not in OF_THE_READING}, new)


def _holds(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return all(_holds(value, new.get(name)) for name, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_holds, old, new))
    return old is None or bool(old == new)


def reportable(
    found: list[Difference], old: Record, new: Record, extractors: tuple[str, str]
) -> list[Difference]:
    """The differences that count as changes between versions of two extractors.

    These are arrivals, exits and moves, if most names agree. A record from a file or a program
    may well be of the same extractor, so there a changed number counts too.
    """
    if not do_most_names_agree(old, new):
        return []
    numbers = _numbers(old) & _numbers(new) if UNKNOWN_EXTRACTOR in extractors else set()
    return [
        change
        for change in found
        if change.kind != "changed"
        or change.attribute == STATED_RANK
        or (change.name, change.attribute) in numbers
    ]


def _numbers(record: Record) -> set[tuple[str, str]]:
    """The item and the attribute of each cell that holds a number."""
    return {
        (item["name"], attribute)
        for item in record["items"]
        for attribute, cell in item["attributes"].items()
        if isinstance(cell["value"], int | float)
    }


def with_new_names(old: Record, new: Record) -> Record:
    """The old record, with the new name for each item whose name only gained or lost words."""
    before, after = items_by_name(old), items_by_name(new)
    gone, come = (
        {
            item["name"]: set(plain_words(item["name"]))
            for key, item in own.items()
            if key not in other
        }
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
    return old | {"items": [i | {"name": names.get(i["name"], i["name"])} for i in old["items"]]}
