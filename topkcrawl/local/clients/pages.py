"""Stores what each page last gave, and decides when a failure has lasted long enough to count."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from datetime import date, datetime, timedelta
from typing import Any

from django.utils import timezone

from topkcrawl.local.clients.later_pages import ORIGIN, UNSEEN_SINCE, with_unseen
from topkcrawl.local.clients.models import Client, ClientPage
from topkcrawl.local.clients.problems import plain
from topkcrawl.local.clients.results import PageResult
from topkcrawl.local.entries import FoundEntry
from topkcrawl.local.entries.entry import CANCELLED
from topkcrawl.text import well_formed
from topkcrawl.urls import list_id, page_key, site_of

EMPTY = "the page suddenly shows no entries"
# Raise this when a change to the reader gives other entries for the same page.
READER_VERSION = 3
UNREAD = 0  # the version of a page with a new URL, kind or mend
MIN_FAILED_POLLS = 3
EMPTY_GRACE = timedelta(hours=6)
FEED_GRACE = timedelta(days=1)
PAGE_GRACE = timedelta(days=3)  # for one page of a site whose others answer


def known_sections(client: Client) -> dict[str, list[str]]:
    """The sections that each page last linked to. A page whose URL was replaced has none."""
    pages = ClientPage.objects.filter(client=client).values_list(
        "url", "sections", "reached", "reader_version"
    )
    return {
        url: [] if _is_new_address(version, reached) else sections
        for url, sections, reached, version in pages
    }


def _is_new_address(version: int, reached: str) -> bool:
    """Whether a page has yet to answer. What it holds is then from the URL that it replaced."""
    return version == UNREAD and not reached


def mark_unread(
    client: Client, urls: Collection[str] | None = None, *, may_be_empty: bool = False
) -> None:
    """Mark these pages, or all, as unread, so that their next changes are not reported as news."""
    pages = ClientPage.objects.filter(client=client)
    pages = pages if urls is None else pages.filter(url__in=urls)
    pages.update(reader_version=UNREAD)
    if may_be_empty:  # as if that had lasted
        pages.update(empty_since=timezone.now() - EMPTY_GRACE, failures=MIN_FAILED_POLLS)


def move_pages(client: Client, urls: Sequence[str]) -> None:
    """Give a replaced URL's entries to its new URL until that answers, so a typo loses nothing.

    A mend moves only to the same page at another address.
    """
    pages = ClientPage.objects.filter(client=client)
    known = dict(pages.values_list("url", "reached"))
    dropped = (url for url in client.urls if url not in urls)
    for old, new in zip(dropped, (url for url in urls if url not in known), strict=False):
        fresh = {"failing_since": None, "empty_since": None, "failures": 0, "problem": ""}
        pages.filter(url=old).update(url=new, reached="", reader_version=UNREAD, **fresh)
        if old in client.mends and _page_name(new) in map(_page_name, (old, known.get(old) or old)):
            client.mends[new] = client.mends.pop(old)


def _page_name(url: str) -> tuple[str, str]:
    """What a page's address keeps when its site moves."""
    address, route = page_key(url)
    return address.removeprefix(site_of(url)), route


def entries_of(page: ClientPage) -> list[FoundEntry]:
    return [*map(_loaded, page.entries), *map(_loaded, page.feed_entries)]


def update_pages(
    client: Client, results: Sequence[PageResult], now: datetime
) -> tuple[list[ClientPage], dict[int | None, int]]:
    """Save a poll's pages. Returns them with sections first, as those say more than teasers.

    Also returns, by the id of each page that was read well, its previous reader version.
    """
    stored = {page.url: page for page in ClientPage.objects.filter(client=client)}
    by_url = {result.url: result for result in results}
    is_answering = any(result.entries or result.sections for result in results)
    outage = results[0].problem if results and all(result.problem for result in results) else ""
    # A section is news if the site has just linked to it, and not if we have just found it.
    is_settled = all(
        url in stored and stored[url].reader_version == READER_VERSION for url in client.urls
    )
    versions: dict[int | None, int] = {}

    def updated(url: str) -> ClientPage:
        page = stored.pop(url, None)
        page = page or ClientPage(
            client=client, url=url, reader_version=READER_VERSION if is_settled else UNREAD
        )
        before = page.reader_version
        if url in by_url or outage:
            result = by_url.get(url) or PageResult(url, outage)
            _update(page, result, now, is_site_answering=is_answering)
        page.save()
        if page.read_at == now:
            versions[page.pk] = before
        return page

    starts = [updated(url) for url in client.urls]
    linked = {url for page in starts for url in page.sections}
    sections = [updated(url) for url in sorted(linked.difference(client.urls))]
    ClientPage.objects.filter(pk__in=[page.pk for page in stored.values()]).delete()
    if not is_settled:  # for the entries of the pages that were just dropped
        versions[None] = min(versions.values(), default=UNREAD)
    return sections + sorted(starts, key=lambda page: bool(page.sections)), versions


def _update(page: ClientPage, result: PageResult, now: datetime, is_site_answering: bool) -> None:
    if _redirects_elsewhere(page, result):
        result = PageResult(result.url, f"it redirects to {result.reached}")
    if not result.problem and _is_new_address(page.reader_version, page.reached):
        page.entries, page.feed_entries, page.sections, page.feed_read_at = [], [], [], None
    has_entries = bool(result.entries or result.feed_entries)
    lost_entries = page.entries or (page.feed_entries and not result.feed_failed)
    is_blank = not has_entries and bool(lost_entries or (page.sections and not result.sections))
    page.empty_since = (page.empty_since or now) if is_blank and not result.problem else None
    if result.problem or is_blank:
        page.failing_since = page.failing_since or now
        page.failures += 1
        page.problem = well_formed(plain(result.problem or EMPTY))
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
            page.feed_entries = list(map(_dumped, result.feed_entries))
    else:
        page.feed_entries = list(map(_dumped, result.feed_entries))
        page.feed_read_at = None if result.feed_failed else now
    grace = PAGE_GRACE if result.later_problem else EMPTY_GRACE
    page.entries = with_unseen(list(map(_dumped, entries)), page.entries, result, now, grace)
    page.sections, page.read_at = result.sections, now
    page.failing_since, page.empty_since, page.failures, page.problem = None, None, 0, ""
    page.reached, page.reader_version = result.reached, READER_VERSION


def _redirects_elsewhere(page: ClientPage, result: PageResult) -> bool:
    """Whether the page newly redirects to one with mostly other entries, which is a fault."""
    usual = {list_id(url) for url in (page.url, page.reached) if url}
    if not (page.entries and page.reached and result.reached) or list_id(result.reached) in usual:
        return False
    titles = {entry.title for entry in result.entries}
    return sum(entry["title"] in titles for entry in page.entries) < len(page.entries) / 2


def _with_earlier_details(entries: list[FoundEntry], earlier: list[FoundEntry]) -> list[FoundEntry]:
    """Keep what a feed had added to these entries, while that feed fails."""
    known = {
        (entry.title, url, day): entry
        for entry in reversed(earlier)
        if entry.kind != CANCELLED
        for url in (entry.url, None)
        for day in (entry.date, None)  # an event that recurs has other details on other days
    }
    return [e.filled_from(known.get((e.title, e.url, e.date), e)) for e in entries]


def _dumped(entry: FoundEntry) -> dict[str, Any]:
    values: dict[str, Any] = {n: well_formed(str(v)) for n, v in asdict(entry).items() if v}
    if entry.details:
        values["details"] = {name: well_formed(text) for name, text in entry.details.items()}
    return values


def _loaded(values: dict[str, Any]) -> FoundEntry:
    fields: dict[str, Any] = {"title": "", **values}
    for name in (ORIGIN, UNSEEN_SINCE):
        fields.pop(name, None)
    for name in values.keys() & {"date", "ends"}:
        fields[name] = date.fromisoformat(values[name])
    return FoundEntry(**fields)
