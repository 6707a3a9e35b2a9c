"""What changed between two versions of a list. It compares records, never HTML."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from topkcrawl.dates.ages import AGE, cell_without_ages, without_ages
from topkcrawl.store import Record
from topkcrawl.store.order import places

# Typography that a new theme or editor changes: quotes, dashes and a closing full stop.
TYPOGRAPHY = re.compile(r"""["'‘’“”«»„]|\.$""")
DASHES = re.compile(r"\s?[-‐‑–—]\s?")

MAX_DATE_CHARS = 24

Key = tuple[str, int]  # a name, and which of the items of that name it is


class Difference(NamedTuple):
    kind: str  # added, removed, moved or changed
    name: str
    old: int | str | None  # a rank, or for "changed" the attribute's text
    new: int | str | None
    attribute: str | None = None


def folded(text: str) -> str:
    words = unicodedata.normalize("NFKC", text).casefold().split()
    return DASHES.sub("-", TYPOGRAPHY.sub("", " ".join(words)))


def fingerprint(record: Record) -> str:
    """The same for one list under any address."""
    return _hash([folded(record["title"]), *(folded(item["name"]) for item in record["items"])])


def digest(record: Record) -> str:
    """A hash of the title, names, ranks and cells."""
    rows = [sorted(_cells(item).items()) for item in record["items"]]
    meanings = [[(column, _meaning(cell, record)) for column, (_, cell) in row] for row in rows]
    return _hash([fingerprint(record), meanings])


def has_same_headings(old: Record, new: Record) -> bool:
    return _title(old) == _title(new) and columns_of(old) == columns_of(new)


def columns_of(record: Record) -> set[str]:
    return {folded(column["name"]) for column in record["schema"]}


def differences(old: Record, new: Record) -> Iterator[Difference]:
    before, after = items_by_name(old), items_by_name(new)
    placed_before = dict(zip(before, places(old), strict=True))
    # A whole column that comes or goes says more about the markup than about the items.
    columns = columns_of(old) & columns_of(new)
    for (key, item), place in zip(after.items(), places(new), strict=True):
        if key not in before:
            yield Difference("added", item["name"], None, item["rank"])
            continue
        if before[key]["rank"] != item["rank"] and placed_before[key] != place:
            yield Difference("moved", item["name"], before[key]["rank"], item["rank"])
        was, now = _cells(before[key]), _cells(item)
        for column, (name, _) in (was | now).items():
            a, b = (cells[column][1] if column in cells else {} for cells in (was, now))
            if column in columns and a != b and not _says_the_same(a, b, new):
                yield Difference("changed", item["name"], a.get("text"), b.get("text"), name)
    for key, item in before.items():
        if key not in after:
            yield Difference("removed", item["name"], item["rank"], None)


def earlier_ranks(old: Record, new: Record) -> list[int]:
    """The old ranks of the items that stayed, in their new order."""
    before = items_by_name(old)
    return [before[key]["rank"] for key in items_by_name(new) if key in before]


def items_by_name(record: Record) -> dict[Key, Record]:
    """Namesakes in one list are told apart by their order."""
    seen: Counter[str] = Counter()
    items = {}
    for item in record["items"]:
        seen[name := without_ages(folded(item["name"]), record["language"])] += 1
        items[name, seen[name]] = item
    return items


def _title(record: Record) -> str:
    return without_ages(folded(record["title"]), record["language"])


def _cells(item: Record) -> dict[str, tuple[str, Record]]:
    return {folded(name): (name, cell) for name, cell in item["attributes"].items()}


def _says_the_same(old: Record, new: Record, record: Record) -> bool:
    """After a day or a week, sites give the date in place of the age."""
    was = _meaning(old, record)
    now = _meaning(new, record)
    return was == now or (was == AGE and len(now) <= MAX_DATE_CHARS and any(map(str.isdigit, now)))


def _meaning(cell: Record, record: Record) -> str:
    text, label = folded(cell.get("text", "")), folded(cell.get("label", ""))
    return cell_without_ages(text, label, record["language"]).replace(" ", "")


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
