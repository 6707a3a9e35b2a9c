"""Describes changes and standings in words, for the commands, the alerts and the portal."""

from bisect import bisect_left, insort
from collections.abc import Collection, Iterator

from topkcrawl.messages import counted
from topkcrawl.records import Json, shown_rank
from topkcrawl.store.diff import NAME, STATED_RANK

READ_DIFFERENTLY = "Read differently from the version before, so not all could be compared"
MAX_LEAPS = 10  # the longest moves, for which other items are taken to have made room
SIGNS = {"added": "+", "removed": "-", "changed": "~"}


def in_words(rows: list[Json]) -> Iterator[str]:
    """One version's changes as lines of text. `rows` come from `history.change_as_json`."""
    listed, shifts = fold_shifts(rows)
    for row in listed:
        sign = SIGNS.get(row["kind"]) or ("↑" if row["new"] < row["old"] else "↓")
        yield f"{sign} {row['name']} {change_in_words(row)}"
    if shifts:
        yield f"… {shifts}"
    if any(row.get("read_differently") for row in rows):
        yield f"({READ_DIFFERENTLY})"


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


def fold_shifts(rows: list[Json], keep: Collection[str] = ()) -> tuple[list[Json], str | None]:
    """Folds the moves that only made room or closed a gap into one sentence.

    Returns the other changes, in the page's own numbers, and that sentence. The items named in
    `keep` are never folded.
    """
    folded = {at for at in _shifts(rows) if rows[at]["name"] not in keep}
    shown = list(map(_with_stated_ranks, rows))
    if len(folded) < 2:  # one is as short by its name
        return shown, None
    ways = {"up" if shown[at]["new"] < shown[at]["old"] else "down" for at in folded}
    sentence = f"{counted(len(folded), 'other item')} shifted {' or '.join(sorted(ways))}"
    return [row for at, row in enumerate(shown) if at not in folded], sentence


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


def _with_stated_ranks(change: Json) -> Json:
    """The change with the page's own numbers as `old` and `new`, if those are known."""
    kind = "moved" if change["attribute"] == STATED_RANK else change["kind"]
    old, new = change["old_stated_rank"], change["new_stated_rank"]
    is_known = (old is not None or kind == "added") and (new is not None or kind == "removed")
    if kind == "changed" or not is_known or old == new:
        return change
    return change | {"kind": kind, "old": old, "new": new}


def agreement_in_words(consensus: Json) -> str:
    """How far the lists of a consensus agree, as a sentence."""
    if not (agreement := consensus["agreement"]):
        return "Only one list is on this topic."
    shared = f"The {len(consensus['lists'])} lists share {agreement['overlap']:.0%} of their items"
    if not consensus["items"]:
        return f"{shared}: they overlap too little for a ranking."
    if agreement["order"] is None:
        return f"{shared}."
    return f"{shared}, and agree on {agreement['order']:.0%} of the pairs that they both rank."


def place_in_words(row: Json) -> str:
    """An item's place in one list. A later part of a ranking may number past its own length."""
    if row["alphabetical"]:
        return f"One of {row['of']}, A to Z"
    return f"#{shown_rank(row)}" + (f" of {row['of']}" if shown_rank(row) <= row["of"] else "")
