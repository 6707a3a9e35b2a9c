"""Keeps a listing's entries while the later page that may hold them cannot be read."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from topkcrawl.local.clients.results import PageResult
from topkcrawl.text import well_formed

# Kept beside a stored entry's own fields.
ORIGIN, UNSEEN_SINCE = "origin", "unseen_since"
Stored = dict[str, Any]


def with_unseen(
    found: list[Stored], earlier: list[Stored], result: PageResult, now: datetime, grace: timedelta
) -> list[Stored]:
    """Add the earlier entries that may be on a later page that could not be read, for `grace`."""
    found = [
        entry | {ORIGIN: origin} if (origin := result.origins.get(entry["title"])) else entry
        for entry in found
    ]
    if not (result.later_problem or result.has_blank_page):
        return found
    keys, read = set(map(_key, found)), {None, *result.origins.values()}
    seen = [True, *(_key(entry) in keys for entry in earlier), False]
    kept = []
    for at, entry in enumerate(earlier, 1):
        # Any other may have slid to the next page.
        has_left = entry.get(ORIGIN) in read and seen[at - 1] and seen[at + 1]
        since = entry.get(UNSEEN_SINCE, now.isoformat())
        if not (seen[at] or has_left) and now - datetime.fromisoformat(since) < grace:
            kept.append(entry | {UNSEEN_SINCE: since})
    return found + kept


def later_problem(results: Sequence[PageResult], stored: Mapping[str, list[Stored]]) -> str:
    """The problem of a later page, if entries are being kept because of it."""
    waiting = (r for r in results if any(UNSEEN_SINCE in e for e in stored.get(r.url, ())))
    return next((well_formed(r.later_problem) for r in waiting if r.later_problem), "")


def _key(entry: Stored) -> object:
    return entry.get("title"), entry.get("date") if entry.get("kind") == "event" else None
