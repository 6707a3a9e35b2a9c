"""Writes a poll to the store: what came, changed and went, the client's health, its next poll."""

from collections.abc import Mapping, Sequence
from datetime import datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from topkcrawl.config import Config
from topkcrawl.local.clients import claims
from topkcrawl.local.clients.entry_updates import EntryUpdater
from topkcrawl.local.clients.expiry import has_passed
from topkcrawl.local.clients.first_readings import mark_first_readings
from topkcrawl.local.clients.later_pages import later_problem
from topkcrawl.local.clients.matching import distinct
from topkcrawl.local.clients.models import (
    MAX_MISSES,
    Client,
    ClientPage,
    Entry,
    EntryChange,
    LocalList,
)
from topkcrawl.local.clients.pages import entries_of, update_pages
from topkcrawl.local.clients.ranked_rows import without_rows
from topkcrawl.local.clients.registry import label
from topkcrawl.local.clients.results import TOO_MANY, PageResult, PollResult
from topkcrawl.local.clients.waits import closed_until, waiting_until
from topkcrawl.local.entries.entry import MAX_ENTRIES
from topkcrawl.records import timestamp

SOONER, LATER = 0.5, 1.5  # the interval after a poll with changes, and after one without


def save_poll(
    claimed: Client,
    results: Sequence[PageResult],
    config: Config,
    now: datetime | None = None,
    waits: Mapping[str, float] | None = None,
) -> PollResult | None:
    """Save a poll in one transaction. Returns None, and saves nothing, if the claim is lost.

    With no results the site was not asked, and only entries that have ended are retired.
    """
    now = now or timezone.now()
    with transaction.atomic():
        if not (client := claims.locked(claimed)):
            return None
        result = PollResult(label(client))
        pages, versions = update_pages(client, results, now)
        every = distinct({page.url: without_rows(entries_of(page), page) for page in pages})
        found = every[:MAX_ENTRIES]
        updater = EntryUpdater(client, pages, now)
        updater.apply(found)
        had_entries = client.changed_at is not None
        changes = mark_first_readings(updater.changes, versions, updater.page_sizes, had_entries)
        _save_changes(changes, now, result)
        result.entries = updater.page_sizes.total()
        client.changed_at = now if updater.changes else client.changed_at
        client.waits = client.waits if waits is None else dict(waits)
        if until := waiting_until(client, now):
            result.waiting_until = timestamp(until)
        result.problem = later_problem(results, {page.url: page.entries for page in pages})
        result.problem = result.problem or _cut_short(results, len(every))
        _note_health(client, pages, now, result)
        has_lists = LocalList.with_former.filter(client=client, misses__lt=MAX_MISSES).exists()
        client.is_empty = result.is_empty = not (found or has_lists or result.is_down)
        if results:
            _schedule_next_poll(client, config, now, result)
            client.polled_at = now
        if until := closed_until(client, now):
            client.next_poll_at = max(client.next_poll_at, until) if results else until
        tomorrow = updater.today + timedelta(days=1)
        if any(has_passed(s.entry, tomorrow) for s in found if s.is_live):
            midnight = datetime.combine(tomorrow, time(), updater.zone)
            client.next_poll_at = min(client.next_poll_at, midnight)
        client.save()
        return result


def note_lists(claimed: Client) -> None:
    """Clear `is_empty`, for a site that gives top-k lists but no entries."""
    claims.held(claimed).update(is_empty=False)


def _cut_short(results: Sequence[PageResult], entries: int) -> str:
    """Says which limit has kept entries out, if one has."""
    cut = (f"{page.url}: {page.cut_short}" for page in results if page.cut_short)
    return next(cut, TOO_MANY if entries > MAX_ENTRIES else "")


def _save_changes(changes: list[EntryChange], now: datetime, result: PollResult) -> None:
    EntryChange.objects.bulk_create(changes, batch_size=500)
    new, edited, retired, revived = (
        {change.entry.pk for change in changes if change.kind == kind}
        for kind in ("new", "edited", "retired", "revived")
    )
    Entry.objects.filter(pk__in=edited).update(changed_at=now)
    result.new, result.edited = len(new), len(edited)
    result.retired, result.revived = len(retired), len(revived)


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


def _schedule_next_poll(client: Client, config: Config, now: datetime, result: PollResult) -> None:
    def bounded(seconds: float) -> float:
        return max(min(seconds, config.poll_max_interval), config.poll_min_interval)

    if client.down_since:  # waiting as long as it has been down doubles the wait each time
        wait = bounded((now - client.down_since).total_seconds())
    else:
        wait = client.interval = bounded(
            client.interval * (SOONER if result.has_changes else LATER)
        )
    client.next_poll_at = now + timedelta(seconds=wait)
