"""One poll of one claimed client, from its first request to the release of its claim."""

import asyncio
import logging
from contextlib import suppress
from time import monotonic
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.utils import timezone

from topkcrawl.crawl.workers.rereading import Rereader
from topkcrawl.extraction.knowledge.areas import area_by_id
from topkcrawl.local.bots import teaching
from topkcrawl.local.bots.fetching import Fetcher
from topkcrawl.local.bots.lists import ListFinder, Lists
from topkcrawl.local.bots.middlewares import SiteLimits
from topkcrawl.local.bots.visit import Visit
from topkcrawl.local.clients import claims, local_lists, mending, saving
from topkcrawl.local.clients.models import Client
from topkcrawl.local.clients.pages import known_sections
from topkcrawl.local.clients.results import PageResult, PollResult
from topkcrawl.local.clients.waits import closed_until
from topkcrawl.local.entries.locality import Locality
from topkcrawl.sources.documents import FetchedPage
from topkcrawl.store.staleness import CrawlOutcome, mark_failures
from topkcrawl.store.thread import StoreFailed, StoreThread

logger = logging.getLogger(__name__)


async def poll(client: Client, fetcher: Fetcher, store: StoreThread) -> PollResult | None:
    """Reads and saves a client's entries and lists. None if it was removed or edited meanwhile."""
    try:
        return await _read_and_save(client, fetcher, store)
    except Exception as error:
        logger.warning("Could not save the poll of %s: %r", client.name, error)
        problem = "what was read could not be saved; the fault is ours"
        with suppress(StoreFailed):
            await store.call(claims.postpone, client, fetcher.config.poll_min_interval, problem)
        return PollResult(client.name, is_down=True, problem=problem)
    finally:
        with suppress(StoreFailed):  # the lease runs out
            await store.call(claims.release, client)


async def _read_and_save(client: Client, fetcher: Fetcher, store: StoreThread) -> PollResult | None:
    if closed_until(client):
        return await store.call(saving.save_poll, client, [], fetcher.config)
    started, limits = timezone.now(), fetcher.crawler.get_downloader_middleware(SiteLimits)
    assert limits
    limits.keep_waiting(client.waits)
    if client.poll_requested:
        limits.refresh_robots(client.urls)
    patterns = {url: mend["pattern"] for url, mend in client.mends.items()}
    results, pages = await _visit(client, patterns, fetcher, store)
    if "like" in client.examples and (mend := await _learn(client, results, fetcher, store)):
        results, pages = await _visit(client, patterns | mend, fetcher, store)
    finder = ListFinder(fetcher)
    stored: set[int] = set()
    options = finder.options

    async def save(lists: Lists) -> None:
        rereader = Rereader(store.call, fetcher.pool)
        async for record, provenance in lists:
            aliases = fetcher.other_addresses(record["url"])
            if prepared := await rereader.prepare(record, provenance, options, *aliases):
                stored.add(
                    await store.call(local_lists.save_list, client, record, *aliases, prepared)
                )

    # Before the entries, so that these lists' rows are known for what they are.
    with suppress(TimeoutError):
        async with asyncio.timeout(fetcher.deadline - monotonic()):
            await save(finder.lists_on(pages))
    waits = limits.waits_for(client.urls)
    result = await store.call(saving.save_poll, client, results, fetcher.config, None, waits)
    if not result:
        return None
    with suppress(TimeoutError):
        async with asyncio.timeout(fetcher.deadline - monotonic()):
            await save(finder.lists_behind(pages))
            failures = fetcher.failures(), _outage(client, result)
            outcome = CrawlOutcome(client.urls, started, stored, *failures, options.rules)
            await store.call(mark_failures, outcome)
            await store.call(local_lists.withdraw_ruled_out, client, options.rules)
            await store.call(local_lists.unlink_missing, client, stored, finder.missing)
    result.lists = len(stored)
    if stored and result.is_empty:
        result.is_empty = False
        await store.call(saving.note_lists, client)
    return result


async def _visit(
    client: Client, patterns: dict[str, str], fetcher: Fetcher, store: StoreThread
) -> tuple[list[PageResult], list[FetchedPage]]:
    area = await asyncio.to_thread(area_by_id, client.area)
    locality = Locality(ZoneInfo(client.timezone), area.country_code if area else None)
    visit = Visit(
        fetcher, client.kind, await store.call(known_sections, client), locality, patterns
    )
    return await visit.read(client.urls), visit.pages


async def _learn(
    client: Client, results: list[PageResult], fetcher: Fetcher, store: StoreThread
) -> dict[str, str]:
    """Learns a pattern from the operator's examples, and returns it by its page's URL."""
    try:
        mend = await teaching.learn(client, results, fetcher)
    except teaching.NotTaught as why:
        await store.call(mending.save_answer, client, {"problem": str(why)})
        return {}
    await store.call(mending.save_mend, client, mend.url, mend.pattern, mend.entries)
    return {mend.url: mend.pattern}


def _outage(client: Client, result: PollResult) -> dict[str, str]:
    """The problem of each host, if none gave a page: then all their lists have failed too."""
    return {urlsplit(url).netloc: result.problem for url in client.urls if result.is_down}
