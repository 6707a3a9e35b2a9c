"""Tells a site's own changes from those caused by a first reading or a new reader version."""

from collections import Counter
from collections.abc import Mapping

from topkcrawl.local.clients.models import EntryChange
from topkcrawl.local.clients.pages import READER_VERSION, UNREAD
from topkcrawl.local.entries import DETAILS

# A new reader changes many of a page's entries in one way. Between two polls, a site changes few.
FEW = 2


def mark_first_readings(
    changes: list[EntryChange],
    versions: Mapping[int | None, int],
    page_sizes: Mapping[int | None, int],
    had_entries: bool,
) -> list[EntryChange]:
    """Mark the changes that we caused as a `first_reading`, and drop the edits among them.

    `versions` holds the previous reader version of each page that was read well.
    """
    counts = Counter((change.entry.page_id, change.kind, change.field) for change in changes)

    def is_ours(change: EntryChange) -> bool:
        page = change.entry.page_id
        version, count = versions.get(page, READER_VERSION), counts[page, change.kind, change.field]
        if version == UNREAD:
            return True
        if version == READER_VERSION and had_entries:
            return False
        if change.kind != "edited":
            return count > FEW
        is_gained = change.field in DETAILS and change.old is None
        return is_gained or count > FEW or count > page_sizes.get(page, 0) / 2

    for change in changes:
        change.first_reading = is_ours(change)
    return [change for change in changes if not (change.first_reading and change.kind == "edited")]
