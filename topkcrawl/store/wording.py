"""A change as people read it, in the page's own numbers."""

from collections.abc import Iterator
from typing import Any

from topkcrawl.messages import counted
from topkcrawl.records import shown_rank
from topkcrawl.store.diff import STATED_RANK

Row = dict[str, Any]

READ_DIFFERENTLY = "Read differently from the version before, so not all could be compared"


def as_shown(change: dict[str, Any]) -> dict[str, Any]:
    """With the stated ranks as `old` and `new`, where all that it speaks of are known."""
    kind = "moved" if change["attribute"] == STATED_RANK else change["kind"]
    old, new = change["old_stated_rank"], change["new_stated_rank"]
    is_known = (old is not None or kind == "added") and (new is not None or kind == "removed")
    if kind == "changed" or not is_known or old == new:
        return change
    return change | {"kind": kind, "old": old, "new": new}


def in_words(rows: list[Row]) -> Iterator[str]:
    """Items that only made room for an entry, or closed a gap, are folded into one line."""
    others, shifted = part_shifts(rows)
    for row in others:
        shown = as_shown(row)
        name, old, new = shown["name"], shown["old"], shown["new"]
        if shown["kind"] == "added":
            yield f"+ {name} is new at {new}"
        elif shown["kind"] == "removed":
            yield f"- {name} left from {old}"
        elif shown["kind"] == "changed":
            yield f"~ {name}, {row['attribute']}: {old or '(none)'} → {new or '(none)'}"
        else:
            yield f"{'↑' if new < old else '↓'} {name}: {old} → {new}"
    if shifted:
        yield f"… {shifts_in_words(shifted)}"
    if any(row.get("read_differently") for row in rows):
        yield f"({READ_DIFFERENTLY})"


def part_shifts(rows: list[Row], leaps: int = 0) -> tuple[list[Row], list[Row]]:
    """One version's changes: the others, and the moves that only made room or closed a gap.

    That is for an item that came or left, or for one of the `leaps` that moved farthest.
    """
    added = [row["new"] for row in rows if row["kind"] == "added"]
    removed = [row["old"] for row in rows if row["kind"] == "removed"]
    moves = {at: row for at, row in enumerate(rows) if row["kind"] == "moved"}

    def own_way(at: int) -> int:
        return abs(_among(moves[at]["old"], removed) - _among(moves[at]["new"], added))

    for _ in range(min(leaps, len(moves))):
        if own_way(farthest := max(moves, key=own_way)) <= 1:  # as when neighbours swap
            break
        leap = moves.pop(farthest)
        removed.append(leap["old"])
        added.append(leap["new"])
    shifted = {at: row for at, row in moves.items() if not own_way(at)}
    return [row for at, row in enumerate(rows) if at not in shifted], list(shifted.values())


def shifts_in_words(shifted: list[Row]) -> str:
    ways = {"up" if row["new"] < row["old"] else "down" for row in map(as_shown, shifted)}
    return f"{counted(len(shifted), 'other item')} shifted {' or '.join(sorted(ways))}"


def _among(rank: int, others: list[int]) -> int:
    """The rank, were the items at those other ranks not there."""
    return rank - sum(other < rank for other in others)


def agreement_in_words(consensus: dict[str, Any]) -> str:
    if not (agreement := consensus["agreement"]):
        return "Only one list is on this topic."
    shared = f"The {len(consensus['lists'])} lists share {agreement['overlap']:.0%} of their items"
    if not consensus["items"]:
        return f"{shared}: they overlap too little for a ranking."
    if agreement["order"] is None:
        return f"{shared}."
    return f"{shared}, and agree on {agreement['order']:.0%} of the pairs that they both rank."


def place_in_words(row: Row) -> str:
    """An item's place in one list. A later part of a ranking may number past its own length."""
    if row["alphabetical"]:
        return f"One of {row['of']}, A to Z"
    return f"#{shown_rank(row)}" + (f" of {row['of']}" if shown_rank(row) <= row["of"] else "")
