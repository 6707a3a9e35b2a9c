"""Finds what changed between two versions of a list. It compares records, never HTML."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from topkcrawl.extraction.content.values.numbers import decimal_mark
from topkcrawl.extraction.dates.ages import without_ages
from topkcrawl.records import Cell, Item, RankedList
from topkcrawl.store.equivalence import Written, says_the_same, wording
from topkcrawl.store.order import earlier_places, has_stated_order, places
from topkcrawl.store.traits import Traits, pair_namesakes
from topkcrawl.text import wording_key

THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
# The attribute that has changed where an item keeps its rank under another number, as in a new tie.
STATED_RANK = "stated_rank"
NAME = "name"  # the attribute that has changed where an item is renamed

NO_CELL = Cell("", "")

Key = tuple[str, int]  # a name, and which of the items of that name it is


class Difference(NamedTuple):
    kind: str  # added, removed, moved or changed
    name: str
    old: int | str | None  # a rank, or for "changed" the attribute's text
    new: int | str | None
    attribute: str | None = None
    old_stated_rank: int | None = None
    new_stated_rank: int | None = None
    rank: int | None = None  # of the item that has changed a cell or its name


def fingerprint(record: RankedList) -> str:
    """A hash of the title and names, which is the same for one list under any address."""
    return _hash([wording_key(record.title), *(wording_key(item.name) for item in record.items)])


def digest(record: RankedList) -> str:
    """A hash of the title, names, ranks and cells, as they are worded. Stores keep it."""
    rows = map(_cells, record.items)
    words = [[(key, wording(_written(row[key][1], record))) for key in sorted(row)] for row in rows]
    return _hash([fingerprint(record), words])


def has_same_title(old: RankedList, new: RankedList) -> bool:
    return len({without_ages(wording_key(r.title), r.language) for r in (old, new)}) == 1


def columns_of(record: RankedList) -> set[str]:
    return {wording_key(column.name) for column in record.schema}


def differences(old: RankedList, new: RankedList) -> Iterator[Difference]:
    """The arrivals, moves and changed cells in the new list's order, and then the exits."""
    stayed, placed_before = earlier_indexes(old, new), earlier_places(old, new)
    are_stated = has_stated_order(old) and has_stated_order(new)
    # A whole column that comes or goes says more about the markup than about the items.
    columns = columns_of(old) & columns_of(new)
    old_marks, new_marks = _decimal_marks(old), _decimal_marks(new)
    for at, (item, place) in enumerate(zip(new.items, places(new), strict=True)):
        name, rank = item.name, item.rank
        if at not in stayed:
            if not _was_unread(item, old, new):
                yield Difference("added", name, None, rank, None, None, item.stated_rank)
            continue
        earlier = old.items[stayed[at]]
        stated = earlier.stated_rank, item.stated_rank
        has_moved = stated[0] != stated[1] if are_stated else placed_before[stayed[at]] != place
        if has_moved and earlier.rank != rank:
            yield Difference("moved", name, earlier.rank, rank, None, *stated)
        elif has_moved and are_stated:
            yield Difference(
                "changed", name, str(stated[0]), str(stated[1]), STATED_RANK, *stated, rank
            )
        was, now = _cells(earlier), _cells(item)
        for column, (label, _) in (was | now).items():
            a, b = (cells[column][1] if column in cells else NO_CELL for cells in (was, now))
            if column not in columns or a == b:
                continue
            texts = _written(a, new, old_marks[column]), _written(b, new, new_marks[column])
            if not says_the_same(*texts):
                before, after = (None if cell is NO_CELL else cell.text for cell in (a, b))
                yield Difference("changed", name, before, after, label, *stated, rank)
    kept = set(stayed.values())
    for at, item in enumerate(old.items):
        if at not in kept:
            yield Difference("removed", item.name, item.rank, None, None, item.stated_rank)


def _was_unread(item: Item, old: RankedList, new: RankedList) -> bool:
    """Whether the item lies beyond the part that was read before, and so may not be new."""
    if old.complete or len(new.items) <= len(old.items) or not old.items:
        return False
    return not old.items[0].shown_rank <= item.shown_rank <= old.items[-1].shown_rank


def earlier_indexes(old: RankedList, new: RankedList) -> dict[int, int]:
    """For each new item that has stayed under its name, in order, its index among the old ones."""
    groups: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, record in enumerate((old, new)):
        for at, (name, _) in enumerate(items_by_name(record)):
            groups[name][side].append(at)
    pairs = pair_namesakes(Traits(old), Traits(new), list(groups.values()))
    return dict(sorted((now, was) for was, now in pairs))


def items_by_name(record: RankedList) -> dict[Key, Item]:
    """The items in their order, each under its normalised name and a count of that name."""
    seen: Counter[str] = Counter()
    items = {}
    for item in record.items:
        name = without_ages(THOUSANDS.sub("", wording_key(item.name)), record.language)
        seen[name] += 1
        items[name, seen[name]] = item
    return items


def _cells(item: Item) -> dict[str, tuple[str, Cell]]:
    return {wording_key(name): (name, cell) for name, cell in item.attributes.items()}


def _written(cell: Cell, record: RankedList, mark: str | None = None) -> Written:
    return Written(cell.text, cell.label, record.language, cell.currency, mark)


def _decimal_marks(record: RankedList) -> dict[str, str]:
    """The decimal mark that each column uses."""
    marks = {}
    for column in record.schema:
        texts = (item.text_of(column.name) or "" for item in record.items)
        marks[wording_key(column.name)] = decimal_mark(texts, record.language)
    return marks


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
