"""Keeps each page's last good reading, and decides when a failure has lasted."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date, datetime, timedelta
from typing import Any

from topkcrawl.clients.models import Client, ClientPage
from topkcrawl.clients.results import PageResult
from topkcrawl.entries import FoundEntry
from topkcrawl.records import list_id
from topkcrawl.text import well_formed

EMPTY = "the page suddenly shows no entries"
MIN_FAILED_POLLS = 3
EMPTY_GRACE = timedelta(hours=6)
FEED_GRACE = timedelta(days=1)
PAGE_GRACE = timedelta(days=3)  # for one page of a site whose others answer


def known_sections(client: Client) -> dict[str, list[str]]:
    return dict(ClientPage.objects.filter(client=client).values_list("url", "sections"))


def entries_of(page: ClientPage) -> list[FoundEntry]:
    return [*map(_loaded, page.entries), *map(_loaded, page.feed_entries)]


def update_pages(client: Client, results: Sequence[PageResult], now: datetime) -> list[ClientPage]:
    """The client's pages after this poll. Sections come first: they say more than teasers."""
    stored = {page.url: page for page in ClientPage.objects.filter(client=client)}
    by_url = {result.url: result for result in results}
    is_answering = any(result.entries or result.sections for result in results)

    def updated(url: str) -> ClientPage:
        page = stored.pop(url, None) or ClientPage(client=client, url=url)
        if url in by_url:
            _update(page, by_url[url], now, is_site_answering=is_answering)
        page.save()
        return page

    starts = [updated(url) for url in client.urls]
    linked = {url for page in starts for url in page.sections}
    sections = [updated(url) for url in sorted(linked.difference(client.urls))]
    ClientPage.objects.filter(pk__in=[page.pk for page in stored.values()]).delete()
    return sections + sorted(starts, key=lambda page: bool(page.sections))


def _update(page: ClientPage, result: PageResult, now: datetime, is_site_answering: bool) -> None:
    if _leads_elsewhere(page, result):
        result = PageResult(result.url, f"it redirects to {result.reached}")
    has_entries = bool(result.entries or result.feed_entries)
    lost_entries = page.entries or (page.feed_entries and not result.feed_failed)
    is_blank = not has_entries and bool(lost_entries or (page.sections and not result.sections))
    page.empty_since = (page.empty_since or now) if is_blank and not result.problem else None
    if result.problem or is_blank:
        page.failing_since = page.failing_since or now
        page.failures += 1
        page.problem = well_formed(result.problem or EMPTY)
        page.sections = result.sections or page.sections
        if page.failures < MIN_FAILED_POLLS:
            return
        if result.problem and is_site_answering and now - page.failing_since >= PAGE_GRACE:
            page.entries, page.feed_entries = [], []
        if not page.empty_since or now - page.empty_since < EMPTY_GRACE:
            return
    entries = result.entries
    if result.feed_failed and page.feed_read_at:
        entries = _with_earlier_details(entries, entries_of(page))
        if now - page.feed_read_at >= FEED_GRACE:
            page.feed_entries = []
    else:
        page.feed_entries = list(map(_dumped, result.feed_entries))
        page.feed_read_at = None if result.feed_failed else now
    page.entries, page.sections, page.read_at = list(map(_dumped, entries)), result.sections, now
    page.failing_since, page.empty_since, page.failures, page.problem = None, None, 0, ""
    page.reached = result.reached


def _leads_elsewhere(page: ClientPage, result: PageResult) -> bool:
    """A new redirect to other entries is a fault, until it has outlasted the page's own."""
    usual = {list_id(url) for url in (page.url, page.reached) if url}
    if not (page.entries and page.reached and result.reached) or list_id(result.reached) in usual:
        return False
    titles = {entry.title for entry in result.entries}
    return sum(entry["title"] in titles for entry in page.entries) < len(page.entries) / 2


def _with_earlier_details(entries: list[FoundEntry], earlier: list[FoundEntry]) -> list[FoundEntry]:
    """What a feed had added stays while the feed fails."""
    known = {(entry.title, entry.url): entry for entry in earlier}
    known |= {(entry.title, None): entry for entry in earlier}
    return [entry.filled_from(known.get((entry.title, entry.url), entry)) for entry in entries]


def _dumped(entry: FoundEntry) -> dict[str, Any]:
    values: dict[str, Any] = {n: well_formed(str(v)) for n, v in asdict(entry).items() if v}
    if entry.details:
        values["details"] = {name: well_formed(text) for name, text in entry.details.items()}
    return values


def _loaded(values: dict[str, Any]) -> FoundEntry:
    fields: dict[str, Any] = {"title": "", **values}
    for name in values.keys() & {"date", "ends"}:
        fields[name] = date.fromisoformat(values[name])
    return FoundEntry(**fields)
