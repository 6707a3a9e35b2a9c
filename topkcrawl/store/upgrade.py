"""Compares a list with a version that an earlier way of reading pages wrote.

What differs may be our doing, so only what a better reading cannot explain is a change.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from topkcrawl.store import Record, likeness
from topkcrawl.store.diff import STATED_RANK, Difference, differences, folded, items_by_name

# Raise it with any change that gives other names, cells or items for the same page.
READING = 2
FIRST_READING = 1
MIN_NAME_CHARS = 2
MAX_SHIFT = 20
FIGURE = re.compile(r"\d(?:[\d.,]*\d)?")


class Comparison(NamedTuple):
    changes: list[Difference]
    is_in_doubt: bool  # the old version may hold what the site really showed, so it is kept


def reading_of(record: Record) -> int:
    """A record may come from a file of the first release, which stated no ranks."""
    return READING if all("stated_rank" in item for item in record["items"]) else FIRST_READING


def with_new_names(old: Record, new: Record) -> Record:
    """The old record, with each item that can be known again named as it is today."""
    before, after = items_by_name(old), items_by_name(new)
    gone = {item["rank"]: item for key, item in before.items() if key not in after}
    come = {item["rank"]: item for key, item in after.items() if key not in before}
    names: dict[int, str] = {}

    def pair(rank: int, other: int) -> None:
        if rank in gone and other in come:
            del gone[rank]
            names[rank] = come.pop(other)["name"]

    for field in ("name", "url", "image", "description"):
        was, now = _by_own_mark(old, field), _by_own_mark(new, field)
        for value in sorted(was.keys() & now.keys()):
            pair(was[value], now[value])
    # Items that we now find, or leave out, shift the others by so many ranks at most.
    reach = min(abs(len(before) - len(after)) + 2, MAX_SHIFT)
    for shift in sorted(range(-reach, reach + 1), key=abs):
        for rank in list(gone):
            if rank + shift in come and _is_renamed(gone[rank], come[rank + shift]):
                pair(rank, rank + shift)
    return old | {"items": [i | {"name": names.get(i["rank"], i["name"])} for i in old["items"]]}


def may_be_a_failure(old: Record, new: Record) -> bool:
    """Whether the usual doubts apply. Otherwise an unlike list is the better reading."""
    size, former_size = len(new["items"]), len(old["items"])
    if likeness.is_retitled(old, new) or likeness.is_newly_locked(old, new):
        return True
    if old["k"]:
        return bool(former_size == old["k"] and size != new["k"])
    return not new["complete"] and size <= likeness.MUCH_SHORTER * former_size


def compare(old: Record, new: Record) -> Comparison:
    """`old` has today's names."""
    before, after = items_by_name(old), items_by_name(new)
    was, now = [key for key in before if key in after], [key for key in after if key in before]
    if len(now) < min(len(before), len(after)) * likeness.MOSTLY_THE_SAME:
        return Comparison([], is_in_doubt=True)  # a new chart, or another list of the page
    # A reading finds items or drops strangers. It seldom does both in equal number.
    is_counted = (old["k"], new["k"]) == (len(before), len(after))
    has_same_bounds = is_counted or len(before) == len(after)
    is_turned = old["order"] != new["order"] and was == now[::-1]
    reordered = {after[key]["rank"] for key, other in zip(now, was, strict=True) if key != other}
    cells = Cells(old, new)
    changes, is_in_doubt = [], False
    for difference in differences(old, new):
        if difference.kind == "changed":
            if not cells.is_new_figure(difference):
                continue
            is_real = not cells.may_be_misread(difference)
            is_in_doubt |= not is_real
        elif difference.kind == "moved":
            has_made_room = has_same_bounds and len(now) < max(len(before), len(after))
            is_real = not is_turned and (difference.new in reordered or has_made_room)
        else:
            is_real = has_same_bounds
        if is_real:
            changes.append(difference)
    return Comparison(changes, is_in_doubt)


class Cells:
    """Tells a figure that the site has changed from one that was read wrongly."""

    def __init__(self, old: Record, new: Record) -> None:
        self.prices = {c["name"] for c in new["schema"] if c.get("role") == "price"} | {"Price"}
        self.before, self.after = _texts_nearby(old), _texts_nearby(new)
        self.values = {
            cell["text"]: cell["value"]
            for record in (old, new)
            for item in record["items"]
            for cell in item["attributes"].values()
            if isinstance(cell["value"], int | float)
        }

    def is_new_figure(self, change: Difference) -> bool:
        """Written as before, and not the old digits less a footnote mark, or with their cents."""
        was, now = str(change.old), str(change.new)
        if change.attribute == STATED_RANK or not (was in self.values and now in self.values):
            return False
        shorter, longer = sorted((re.sub(r"\D", "", text) for text in (was, now)), key=len)
        is_part = longer.startswith(shorter) or longer.endswith(shorter)
        return FIGURE.sub("0", was) == FIGURE.sub("0", now) and not is_part

    def may_be_misread(self, change: Difference) -> bool:
        """As a neighbour's figure, that of another column, or a price that was struck out."""
        was, now = str(change.old), str(change.new)
        is_cheaper = change.attribute in self.prices and self.values[now] < self.values[was]
        name = folded(change.name)
        return is_cheaper or was in self.after[name] or now in self.before[name]


def _texts_nearby(record: Record) -> defaultdict[str, set[str]]:
    """By an item's name, the texts of its cells and its neighbours'."""
    items = record["items"]
    texts = defaultdict[str, set[str]](set)
    for at, item in enumerate(items):
        for near in items[max(at - 1, 0) : at + 2]:
            texts[folded(item["name"])].update(_texts(near))
    return texts


def _by_own_mark(record: Record, field: str) -> dict[str, int]:
    """The rank for each value of the field that only one item has."""
    marks = [(_letters(item[field] or ""), item["rank"]) for item in record["items"]]
    counts = Counter(value for value, _ in marks)
    return {value: rank for value, rank in marks if value and counts[value] == 1}


def _is_renamed(old: Record, new: Record) -> bool:
    """One name is the other with more in it, or was taken for a cell or the description."""
    was, now = _letters(old["name"]), _letters(new["name"])
    shorter, longer = sorted((was, now), key=len)
    if len(shorter) < MIN_NAME_CHARS:
        return shorter in longer and old["rank"] == new["rank"]
    # Ruby stands between a name's characters.
    has_ruby = not shorter.isascii() and LCSseq.similarity(was, now) == len(shorter)
    return (
        shorter in longer
        or has_ruby
        or was in map(_letters, [*_texts(new), new["description"] or ""])
        or now in map(_letters, [*_texts(old), old["description"] or ""])
    )


def _texts(item: Record) -> Iterable[str]:
    return (cell["text"] for cell in item["attributes"].values())


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, folded(text)))
