"""A change as people read it, in the page's own numbers."""

from typing import Any

from topkcrawl.store.diff import STATED_RANK


def as_shown(change: dict[str, Any]) -> dict[str, Any]:
    """With the stated ranks as `old` and `new`, where all that it speaks of are known."""
    kind = "moved" if change["attribute"] == STATED_RANK else change["kind"]
    old, new = change["old_stated_rank"], change["new_stated_rank"]
    is_known = (old is not None or kind == "added") and (new is not None or kind == "removed")
    if kind == "changed" or not is_known or old == new:
        return change
    return change | {"kind": kind, "old": old, "new": new}
