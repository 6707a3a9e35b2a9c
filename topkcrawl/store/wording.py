"""Describes changes and standings in words, for the commands, the alerts and the portal."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from topkcrawl.messages import counted
from topkcrawl.records import Json, RankedList, shown_rank
from topkcrawl.store.diff import NAME, STATED_RANK

READ_DIFFERENTLY = "Read differently from the version before, so not all could be compared"
MAX_LEAPS = 10  # the longest moves, for which other items are taken to have made room
SIGNS = {"added": "+", "removed": "-", "changed": "~"}
RANK_KINDS = ("added", "removed", "moved")
# The fewest changes of one column that are folded into a line. Prices are news, so they need more.
FOLDED_CELLS, FOLDED_PRICES = 4, 21


class Summary(NamedTuple):
    """One version's changes, as people are told of them."""

    listed: list[Json]  # arrivals, exits, moves, prices and the rest, in the page's own numbers
    shifts: str | None  # the moves that only made room or closed a gap
    columns: list[str]  # a sentence for each column that changed in most rows

    def lines(self) -> Iterator[str]:
        for row in self.listed:
            sign = SIGNS.get(row["kind"]) or ("↑" if row["new"] < row["old"] else "↓")
            yield f"{sign} {row['name']} {change_in_words(row)}"
        yield from (f"… {folded}" for folded in (self.shifts, *self.columns) if folded)


def in_words(
    rows: list[Json], record: RankedList, wanted: list[Json] | None = None
) -> Iterator[str]:
    """The lines of `summarise`."""
    yield from summarise(rows, record, wanted).lines()
    if any(row.get("read_differently") for row in rows):
        yield f"({READ_DIFFERENTLY})"


def summarise(
    rows: list[Json],
    record: RankedList,
    wanted: list[Json] | None = None,
    keep: Collection[str] = (),
) -> Summary:
    """Sums up the changes that led to the record, or the `wanted` ones among them.

    `rows` come from `history.change_as_json`. The items named in `keep` are never folded.
    """
    shifts = {id(rows[at]) for at in _shifts(rows) if rows[at]["name"] not in keep}
    busy = _busy_columns(rows, record)
    rows = rows if wanted is None else wanted
    busy = {name: busy[name] for name in _busy_columns(rows, record, 0) if name in busy}
    shifted = [with_stated_ranks(row) for row in rows if id(row) in shifts]
    if len(shifted) < 2:  # one is as short by its name
        shifts, shifted = set(), []
    listed = [with_stated_ranks(row) for row in rows if id(row) not in shifts]
    listed = [row for row in listed if _column(row) not in busy or row["name"] in keep]
    listed.sort(key=lambda row: _importance(row, record))
    ways = " or ".join(sorted({"up" if row["new"] < row["old"] else "down" for row in shifted}))
    return Summary(
        listed,
        f"{counted(len(shifted), 'other item')} shifted {ways}" if shifted else None,
        [f"{name} changed for {n:,} of {len(record.items):,} items" for name, n in busy.items()],
    )


def is_price(row: Json, record: RankedList) -> bool:
    """Whether a price has changed. A record from a program, or an old one, has no roles."""
    column = _column(row) or ""
    roles = {each.name: each.role for each in record.schema}
    return (roles.get(column) or column.casefold()) == "price"


def _column(row: Json) -> str | None:
    return None if row["attribute"] in (NAME, STATED_RANK) else row["attribute"]


def _importance(row: Json, record: RankedList) -> int:
    if row["kind"] in RANK_KINDS:
        return RANK_KINDS.index(row["kind"])
    return len(RANK_KINDS) + (0 if is_price(row, record) else 2 if _column(row) else 1)


def _busy_columns(rows: list[Json], record: RankedList, share: float = 1 / 2) -> dict[str, int]:
    """The columns with many changes, in more than that share of the list, and their counts."""
    counts = Counter((name, is_price(row, record)) for row in rows if (name := _column(row)))
    return {
        name: count
        for (name, is_of_prices), count in counts.items()
        if count > share * len(record.items)
        and count >= (FOLDED_PRICES if is_of_prices else FOLDED_CELLS)
    }


def change_in_words(row: Json) -> str:
    """What happened to an item, as the words that follow its name."""
    old, new = row["old"], row["new"]
    if row["kind"] == "added":
        return f"entered at {new}"
    if row["kind"] == "removed":
        return f"left from {old}"
    if row["kind"] == "moved":
        return f"{'rose' if new < old else 'fell'} from {old} to {new}"
    return edit_in_words(row["attribute"], old, new, is_name=row["attribute"] == NAME)


def edit_in_words(field: str, old: str | None, new: str | None, *, is_name: bool) -> str:
    if is_name:
        return f"was renamed: {old} → {new}"
    return f"changed its {field}: {old or 'none'} → {new or 'none'}"


def _shifts(rows: list[Json]) -> list[int]:
    """The indexes of the moves that other items' arrivals, exits and leaps account for."""
    added = sorted(row["new"] for row in rows if row["kind"] == "added")
    removed = sorted(row["old"] for row in rows if row["kind"] == "removed")
    moves = {at: row for at, row in enumerate(rows) if row["kind"] == "moved"}

    def distance(at: int) -> int:
        """How far the item moved among those that stayed."""
        old, new = int(moves[at]["old"]), int(moves[at]["new"])
        return abs(old - bisect_left(removed, old) - (new - bisect_left(added, new)))

    for _ in range(min(MAX_LEAPS, len(moves))):
        if distance(farthest := max(moves, key=distance)) <= 1:  # as when neighbours swap
            break
        leap = moves.pop(farthest)
        insort(removed, leap["old"])
        insort(added, leap["new"])
    return [at for at in moves if not distance(at)]


def with_stated_ranks(change: Json) -> Json:
    """The change with the page's own numbers as `old` and `new`, if those are known."""
    kind = "moved" if change["attribute"] == STATED_RANK else change["kind"]
    old, new = change["old_stated_rank"], change["new_stated_rank"]
    is_known = (old is not None or kind == "added") and (new is not None or kind == "removed")
    if kind == "changed" or not is_known or old == new:
        return change
    return change | {"kind": kind, "old": old, "new": new}


def place_in_words(row: Json) -> str:
    """An item's place in one list. A later part of a ranking may number past its own length."""
    if row["alphabetical"]:
        return f"One of {row['of']}, A to Z"
    return f"#{shown_rank(row)}" + (f" of {row['of']}" if shown_rank(row) <= row["of"] else "")
