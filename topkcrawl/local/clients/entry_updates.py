"""Brings a client's entries in line with what its pages show, and notes what changed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Q

from topkcrawl.local.clients.expiry import has_passed, last_day, retirement
from topkcrawl.local.clients.matching import Sighting, pair_up, text_key
from topkcrawl.local.clients.models import Client, ClientPage, Entry, EntryChange
from topkcrawl.local.entries import DETAILS, FoundEntry
from topkcrawl.store.equivalence import Written, says_the_same
from topkcrawl.text import repaired
from topkcrawl.urls import list_id

# A new picture or link follows the page, but is no edit: some sites vary them on every request.
EDITED_FIELDS = ("title", "summary", "date", "ends")


class EntryUpdater:
    """Updates a client's entry rows for one poll. It collects `changes`, but does not save them."""

    def __init__(self, client: Client, pages: list[ClientPage], now: datetime) -> None:
        self.client, self.now, self.zone = client, now, ZoneInfo(client.timezone)
        self.today = now.astimezone(self.zone).date()
        self.pages = {page.url: page for page in pages}
        self.changes: list[EntryChange] = []
        self.page_sizes: Counter[int | None] = Counter()

    def apply(self, found: list[Sighting]) -> None:
        rows = self._known(found)
        pairs, added = pair_up(found, list(rows)), []
        for sighting in found:
            sighting.is_live = not has_passed(sighting.entry, self.today)
            values = _values(sighting, self.pages[sighting.page])
            self.page_sizes[values["page_id"]] += sighting.is_live
            if sighting in pairs:
                self._update(rows.pop(pairs[sighting]), values, sighting.is_live)
                continue
            row = Entry(client=self.client, first_seen=self.now, changed_at=self.now, **values)
            row.retired_at = None if sighting.is_live else self._retirement(row)
            if not self._was_pruned(row):
                added.append(row)
        for row in Entry.objects.bulk_create(added, batch_size=500):
            if not row.retired_at:
                self._note(row, "new")
        for row in rows.values():
            if not row.retired_at:
                self._update(row, {}, is_live=False)

    def _known(self, found: list[Sighting]) -> dict[Sighting, Entry]:
        """The live entries, and the retired ones that may have returned."""
        links = Q(link_key__in={s.link_key for s in found if s.link_key})
        keys = {key for s in found for key in (s.title_key, text_key(repaired(s.entry.title)))}
        titles = Q(title_key__in=keys)
        rows = Entry.objects.filter(Q(retired_at=None) | links | titles, client=self.client)
        urls, known = {page.pk: url for url, page in self.pages.items()}, {}
        for row in rows.order_by("pk"):
            entry = FoundEntry(
                row.kind, row.title, row.url, row.summary, row.date, row.ends, details=row.details
            )
            # The next day of an event that recurs is no edit of the one that has passed.
            is_live = not row.retired_at and not has_passed(entry, self.today)
            known[Sighting(entry, urls.get(row.page_id, ""), row.link_key, is_live)] = row
        return known

    def _update(self, row: Entry, values: dict[str, Any], is_live: bool) -> None:
        written = {name: value for name, value in values.items() if getattr(row, name) != value}
        if "url" in written and _without_tracking(row.url) == _without_tracking(written["url"]):
            del written["url"]
        before = _texts(row)
        vars(row).update(written)
        if is_live == bool(row.retired_at):
            written["retired_at"] = None if is_live else self._retirement(row)
            written["changed_at"] = self.now
            self._note(row, "revived" if is_live else "retired")
        elif is_live:
            for field, old, new in _edits(before, _texts(row)):
                self._note(row, "edited", field=field, old=old, new=new)
        if written:
            Entry.objects.filter(pk=row.pk).update(**written)

    def _retirement(self, row: Entry) -> datetime:
        return retirement(last_day(row.kind, row.date, row.ends), self.now, self.zone)

    def _was_pruned(self, row: Entry) -> bool:
        """Whether it ended before the last pruning. A site may show an event long after its end."""
        before = self.client.pruned_before
        return bool(row.retired_at and before and row.retired_at < before)

    def _note(self, row: Entry, kind: str, **edit: str | None) -> None:
        self.changes.append(EntryChange(entry=row, at=self.now, kind=kind, **edit))


def _values(sighting: Sighting, page: ClientPage) -> dict[str, Any]:
    entry = replace(sighting.entry, url=sighting.entry.url or page.url)
    keys = {"link_key": sighting.link_key, "title_key": sighting.title_key, "page_id": page.pk}
    return vars(entry) | keys


def _texts(row: Entry) -> dict[str, str | None]:
    values = {name: getattr(row, name) for name in EDITED_FIELDS}
    values |= {name: row.details.get(name) for name in DETAILS}
    return {name: str(value) if value else None for name, value in values.items()}


def _edits(
    before: dict[str, str | None], after: dict[str, str | None]
) -> Iterator[tuple[str, str | None, str | None]]:
    for field, old in before.items():
        new = after[field]
        if new != old and not says_the_same(Written(old or ""), Written(new or "")):
            yield field, old, new


def _without_tracking(url: str) -> tuple[str, str]:
    return list_id(url), url.partition("#")[2]
