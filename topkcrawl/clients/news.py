"""Tells what a site changed from what differs only because we read it first, or in a new way."""

from collections import Counter
from collections.abc import Mapping

from topkcrawl.clients.models import EntryChange
from topkcrawl.clients.pages import READING, UNREAD
from topkcrawl.entries import DETAILS

# A new reader changes many of a page's entries in one way. Between two polls, a site changes few.
FEW = 2


def sifted(
    changes: list[EntryChange],
    readings: Mapping[int | None, int],
    page_sizes: Mapping[int | None, int],
    had_entries: bool,
) -> list[EntryChange]:
    """Drops the edits that are ours, and marks our other changes as a `first_reading`.

    `readings` holds, for each page that was read well, the reading that it had until now.
    """
    alike = Counter((change.entry.page_id, change.kind, change.field) for change in changes)

    def is_ours(change: EntryChange) -> bool:
        page = change.entry.page_id
        reading, count = readings.get(page, READING), alike[page, change.kind, change.field]
        if reading == UNREAD:
            return True
        if reading == READING and had_entries:
            return False
        if change.kind != "edited":
            return count > FEW
        is_gained = change.field in DETAILS and change.old is None
        return is_gained or count > FEW or count > page_sizes.get(page, 0) / 2

    for change in changes:
        change.first_reading = is_ours(change)
    return [change for change in changes if not (change.first_reading and change.kind == "edited")]
