"""Keeps the rows of a client's ranked lists from being told a second time, as news or notices."""

from topkcrawl.local.clients.models import MAX_MISSES, ClientPage, LocalList
from topkcrawl.local.entries import FoundEntry
from topkcrawl.local.entries.entry import VAGUE_KINDS
from topkcrawl.text import plain_words
from topkcrawl.urls import list_id


def without_rows(entries: list[FoundEntry], page: ClientPage) -> list[FoundEntry]:
    """A page's entries, less the vague ones that stand for an item of a list on that page."""
    ties = LocalList.with_former.filter(
        client=page.client,
        misses__lt=MAX_MISSES,
        list__is_ruled_out=False,
        list__addresses__page=list_id(page.reached or page.url),
    )
    items = [item for tie in ties for item in tie.list.record.items]
    names = {f" {' '.join(words)} " for item in items if (words := plain_words(item.name))}

    def is_row(entry: FoundEntry) -> bool:
        # A row's heading may have a rank or an award beside the name, or stand above it.
        title = f" {' '.join(plain_words(entry.title))} "
        summary = f" {' '.join(plain_words(entry.summary or ''))} "
        return any(name in title or summary.startswith(name) for name in names)

    return [e for e in entries if not (names and e.kind in VAGUE_KINDS and is_row(e))]
