"""Writes a poll to the store: what came, changed and went, the client's health, its next poll."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from topkcrawl.clients import claims
from topkcrawl.clients.identity import Sighting, distinct, has_passed, pair_up
from topkcrawl.clients.models import Client, ClientPage, Entry, LocalList
from topkcrawl.clients.pages import entries_of, update_pages
from topkcrawl.clients.results import PageResult, PollResult
from topkcrawl.config import Config
from topkcrawl.dates.ages import without_ages
from topkcrawl.entries import FoundEntry
from topkcrawl.records import list_id
from topkcrawl.store import Record
from topkcrawl.store.saving import save_record

MAX_ENTRIES = 5000
SOONER, LATER = 0.5, 1.5  # the interval after a poll with changes, and after one without
# A new picture or link follows the page, but is no edit: some sites vary them on every request.
EDITED_FIELDS = {"title", "summary", "date", "ends"}


def save_poll(
    claimed: Client, results: Sequence[PageResult], config: Config, now: datetime | None = None
) -> PollResult | None:
    """None, with nothing written, if the claim is no longer held."""
    now = now or timezone.now()
    with transaction.atomic():
        if not (client := claims.held(claimed).select_for_update().first()):
            return None
        zone, result = ZoneInfo(client.timezone), PollResult(client.name)
        today = now.astimezone(zone).date()
        pages = update_pages(client, results, now)
        found = distinct({page.url: entries_of(page) for page in pages})[:MAX_ENTRIES]
        _update_entries(client, found, {page.url: page for page in pages}, today, now, result)
        _note_health(client, pages, now, result)
        _plan(client, config, now, result)
        tomorrow = today + timedelta(days=1)
        if any(has_passed(s.entry, tomorrow) for s in found if s.is_live):
            client.next_poll_at = min(client.next_poll_at, datetime.combine(tomorrow, time(), zone))
        client.polled_at = now
        client.changed_at = now if result.has_changes else client.changed_at
        client.save()
        return result


def save_list(
    claimed: Client, record: Record, moved_from: Sequence[str] = (), canonical: str | None = None
) -> int:
    stored = save_record(record, moved_from, canonical)
    with transaction.atomic():
        if client := claims.held(claimed).select_for_update().first():
            LocalList.objects.get_or_create(client=client, list=stored)
    return int(stored.pk)


def _update_entries(
    client: Client,
    found: list[Sighting],
    pages: dict[str, ClientPage],
    today: date,
    now: datetime,
    result: PollResult,
) -> None:
    rows = _known_entries(client, found, pages, today)
    pairs, added = pair_up(found, list(rows)), []
    for sighting in found:
        sighting.is_live = not has_passed(sighting.entry, today)
        result.entries += sighting.is_live
        values = _values(sighting, pages[sighting.page])
        if sighting in pairs:
            _revise(rows.pop(pairs[sighting]), values, sighting.is_live, now, result)
        else:
            result.new += sighting.is_live
            times = {"first_seen": now, "changed_at": now}
            retired_at = None if sighting.is_live else now
            added.append(Entry(client=client, retired_at=retired_at, **times, **values))
    Entry.objects.bulk_create(added, batch_size=500)
    gone = [row.pk for row in rows.values() if not row.retired_at]
    result.retired += Entry.objects.filter(pk__in=gone).update(retired_at=now, changed_at=now)


def _known_entries(
    client: Client, found: list[Sighting], pages: dict[str, ClientPage], today: date
) -> dict[Sighting, Entry]:
    """The live entries, and the retired ones that may have returned."""
    links = Q(link_key__in={s.link_key for s in found if s.link_key})
    titles = Q(title_key__in={s.title_key for s in found})
    rows = Entry.objects.filter(Q(retired_at=None) | links | titles, client=client).order_by("pk")
    urls, known = {page.pk: url for url, page in pages.items()}, {}
    for row in rows:
        entry = FoundEntry(row.kind, row.title, row.url, row.summary, row.date, row.ends)
        # The next day of an event that recurs is no edit of the one that has passed.
        is_live = not row.retired_at and not has_passed(entry, today)
        known[Sighting(entry, urls.get(row.page_id, ""), row.link_key, is_live)] = row
    return known


def _values(sighting: Sighting, page: ClientPage) -> dict[str, Any]:
    entry = replace(sighting.entry, url=sighting.entry.url or page.url)
    keys = {"link_key": sighting.link_key, "title_key": sighting.title_key, "page_id": page.pk}
    return {name: value for name, value in vars(entry).items() if name != "details"} | keys


def _revise(
    row: Entry, values: dict[str, Any], is_live: bool, now: datetime, result: PollResult
) -> None:
    changes = {name: value for name, value in values.items() if getattr(row, name) != value}
    if "url" in changes and _without_tracking(row.url) == _without_tracking(changes["url"]):
        del changes["url"]
    if is_live == bool(row.retired_at):
        changes |= {"retired_at": None if is_live else now, "changed_at": now}
        result.revived += is_live
        result.retired += not is_live
    elif is_live and any(_is_edit(row, name, value) for name, value in changes.items()):
        changes["changed_at"] = now
        result.edited += 1
    if changes:
        Entry.objects.filter(pk=row.pk).update(**changes)


def _is_edit(row: Entry, name: str, value: Any) -> bool:
    old, new = (without_ages(str(text).lower(), None) for text in (getattr(row, name), value))
    return name in EDITED_FIELDS and old != new


def _without_tracking(url: str) -> tuple[str, str]:
    return list_id(url), url.partition("#")[2]


def _note_health(
    client: Client, pages: list[ClientPage], now: datetime, result: PollResult
) -> None:
    # A link to a section that never gave anything is not the client's ill health.
    needed = [p for p in pages if p.url in client.urls or p.entries or p.feed_entries]
    failing = sorted((p for p in needed if p.problem), key=lambda p: p.url not in client.urls)
    result.is_down = len(failing) == len(needed)
    if failing:
        first = failing[0]
        result.problem = first.problem if result.is_down else f"{first.url}: {first.problem}"
    client.problem = result.problem
    client.down_since = (client.down_since or now) if result.is_down else None


def _plan(client: Client, config: Config, now: datetime, result: PollResult) -> None:
    def bounded(seconds: float) -> float:
        return max(min(seconds, config.poll_max_interval), config.poll_min_interval)

    if client.down_since:  # waiting as long as it has been down doubles the wait each time
        wait = bounded((now - client.down_since).total_seconds())
    else:
        wait = client.interval = bounded(
            client.interval * (SOONER if result.has_changes else LATER)
        )
    client.next_poll_at = now + timedelta(seconds=wait)
