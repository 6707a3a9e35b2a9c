"""What changed between two versions of a list. It compares records, never HTML."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from topkcrawl.store import Record

# Typography that a new theme or editor changes: quotes, dashes and a closing full stop.
TYPOGRAPHY = re.compile(r"""["'‘’“”«»„]|\.$""")
DASHES = re.compile(r"\s?[-‐‑–—]\s?")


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
    """Differs where a new version is due: in the title, a name, a rank or a cell."""
    cells = [sorted(_cells(item).items()) for item in record["items"]]
    return _hash([fingerprint(record), [[(k, _meaning(c)) for k, (_, c) in row] for row in cells]])


def differences(old: Record, new: Record) -> Iterator[Difference]:
    before, after = _by_name(old), _by_name(new)
    # A whole column that comes or goes says more about the markup than about the items.
    columns = {folded(c["name"]) for c in old["schema"]} & {
        folded(c["name"]) for c in new["schema"]
    }
    for key, item in after.items():
        if key not in before:
            yield Difference("added", item["name"], None, item["rank"])
            continue
        if before[key]["rank"] != item["rank"]:
            yield Difference("moved", item["name"], before[key]["rank"], item["rank"])
        was, now = _cells(before[key]), _cells(item)
        for column, (name, _) in (was | now).items():
            a, b = (cells[column][1] if column in cells else {} for cells in (was, now))
            if column in columns and _meaning(a) != _meaning(b):
                yield Difference("changed", item["name"], a.get("text"), b.get("text"), name)
    for key, item in before.items():
        if key not in after:
            yield Difference("removed", item["name"], item["rank"], None)


def _by_name(record: Record) -> dict[tuple[str, int], Record]:
    """Namesakes in one list are told apart by their order."""
    seen: Counter[str] = Counter()
    items = {}
    for item in record["items"]:
        seen[name := folded(item["name"])] += 1
        items[name, seen[name]] = item
    return items


def _cells(item: Record) -> dict[str, tuple[str, Record]]:
    return {folded(name): (name, cell) for name, cell in item["attributes"].items()}


def _meaning(cell: Record) -> str:
    return folded(cell.get("text", "")).replace(" ", "")


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
