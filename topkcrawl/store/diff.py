"""What changed between two versions of a list. It compares records, never HTML."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from topkcrawl.extraction.content.values.numbers import decimal_mark
from topkcrawl.extraction.dates.ages import without_ages
from topkcrawl.records import shown_rank
from topkcrawl.store import Record
from topkcrawl.store.equivalence import Written, says_the_same, wording
from topkcrawl.store.order import earlier_places, has_stated_order, places
from topkcrawl.store.traits import Traits, pair_namesakes
from topkcrawl.text import wording_key

THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
# The attribute that has changed where an item keeps its rank under another number, as in a new tie.
STATED_RANK = "stated_rank"
NAME = "name"  # the attribute that has changed where an item is renamed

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


def fingerprint(record: Record) -> str:
    """The same for one list under any address."""
    return _hash(
        [wording_key(record["title"]), *(wording_key(item["name"]) for item in record["items"])]
    )


def digest(record: Record) -> str:
    """A hash of the title, names, ranks and cells, as they are worded. Stores keep it."""
    rows = [sorted(_cells(item).items()) for item in record["items"]]
    words = [[(key, wording(_written(cell, record))) for key, (_, cell) in row] for row in rows]
    return _hash([fingerprint(record), words])


def has_same_headings(old: Record, new: Record) -> bool:
    return has_same_title(old, new) and columns_of(old) == columns_of(new)


def has_same_title(old: Record, new: Record) -> bool:
    return _title(old) == _title(new)


def columns_of(record: Record) -> set[str]:
    return {wording_key(column["name"]) for column in record["schema"]}


def differences(old: Record, new: Record) -> Iterator[Difference]:
    stayed, placed_before = earlier_indexes(old, new), earlier_places(old, new)
    are_stated = has_stated_order(old) and has_stated_order(new)
    # A whole column that comes or goes says more about the markup than about the items.
    columns = columns_of(old) & columns_of(new)
    old_marks, new_marks = _decimal_marks(old), _decimal_marks(new)
    for at, (item, place) in enumerate(zip(new["items"], places(new), strict=True)):
        name, rank = item["name"], item["rank"]
        if at not in stayed:
            if not _was_unread(item, old, new):
                yield Difference("added", name, None, rank, None, None, item.get("stated_rank"))
            continue
        earlier = old["items"][stayed[at]]
        stated = earlier.get("stated_rank"), item.get("stated_rank")
        has_moved = stated[0] != stated[1] if are_stated else placed_before[stayed[at]] != place
        if has_moved and earlier["rank"] != rank:
            yield Difference("moved", name, earlier["rank"], rank, None, *stated)
        elif has_moved and are_stated:
            yield Difference(
                "changed", name, str(stated[0]), str(stated[1]), STATED_RANK, *stated, rank
            )
        was, now = _cells(earlier), _cells(item)
        for column, (label, _) in (was | now).items():
            a, b = (cells[column][1] if column in cells else {} for cells in (was, now))
            if column not in columns or a == b:
                continue
            texts = _written(a, new, old_marks[column]), _written(b, new, new_marks[column])
            if not says_the_same(*texts):
                yield Difference(
                    "changed", name, a.get("text"), b.get("text"), label, *stated, rank
                )
    kept = set(stayed.values())
    for at, item in enumerate(old["items"]):
        if at not in kept:
            name, rank = item["name"], item["rank"]
            yield Difference("removed", name, rank, None, None, item.get("stated_rank"))


def _was_unread(item: Record, old: Record, new: Record) -> bool:
    """An item beyond the part that was read before may have been there all along."""
    if old["complete"] or len(new["items"]) <= len(old["items"]) or not old["items"]:
        return False
    return not shown_rank(old["items"][0]) <= shown_rank(item) <= shown_rank(old["items"][-1])


def earlier_ranks(old: Record, new: Record) -> list[int]:
    """The old ranks of the items that stayed, in their new order."""
    return [old["items"][at]["rank"] for at in earlier_indexes(old, new).values()]


def earlier_indexes(old: Record, new: Record) -> dict[int, int]:
    """For each new item that has stayed under its name, in order, its index among the old ones."""
    groups: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, record in enumerate((old, new)):
        for at, (name, _) in enumerate(items_by_name(record)):
            groups[name][side].append(at)
    pairs = pair_namesakes(Traits(old), Traits(new), list(groups.values()))
    return dict(sorted((now, was) for was, now in pairs))


def items_by_name(record: Record) -> dict[Key, Record]:
    """The items in their order, each under its normalised name and a count of that name."""
    seen: Counter[str] = Counter()
    items = {}
    for item in record["items"]:
        name = without_ages(THOUSANDS.sub("", wording_key(item["name"])), record["language"])
        seen[name] += 1
        items[name, seen[name]] = item
    return items


def _title(record: Record) -> str:
    return without_ages(wording_key(record["title"]), record["language"])


def _cells(item: Record) -> dict[str, tuple[str, Record]]:
    return {wording_key(name): (name, cell) for name, cell in item["attributes"].items()}


def _written(cell: Record, record: Record, mark: str | None = None) -> Written:
    text, label = cell.get("text", ""), cell.get("label", "")
    return Written(text, label, record["language"], cell.get("currency"), mark)


def _decimal_marks(record: Record) -> dict[str, str]:
    """The decimal mark that each column uses."""
    marks = {}
    for name in (column["name"] for column in record["schema"]):
        texts = (item["attributes"].get(name, {}).get("text", "") for item in record["items"])
        marks[wording_key(name)] = decimal_mark(texts, record["language"])
    return marks


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
