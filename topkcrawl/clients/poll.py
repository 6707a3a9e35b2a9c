"""One poll of one claimed client, from its first request to the release of its claim."""

import asyncio
import logging
from contextlib import suppress
from time import monotonic
from urllib.parse import urlsplit

from django.utils import timezone

from topkcrawl.clients import claims, saving
from topkcrawl.clients.fetching import Fetcher
from topkcrawl.clients.lists import ListFinder
from topkcrawl.clients.models import Client
from topkcrawl.clients.pages import known_sections
from topkcrawl.clients.results import PollResult
from topkcrawl.clients.visit import Visit
from topkcrawl.store.staleness import mark_failures
from topkcrawl.store.thread import StoreFailed, StoreThread

logger = logging.getLogger(__name__)


async def poll(client: Client, fetcher: Fetcher, store: StoreThread) -> PollResult | None:
    """None if the client was removed meanwhile."""
    try:
        return await _read_and_save(client, fetcher, store)
    except Exception as error:
        logger.warning("Could not save the poll of %s: %r", client.name, error)
        problem = f"the poll could not be saved ({type(error).__name__})"
        with suppress(StoreFailed):
            await store.call(claims.postpone, client, fetcher.config.poll_min_interval, problem)
        return PollResult(client.name, is_down=True, problem=problem)
    finally:
        with suppress(StoreFailed):  # the lease runs out
            await store.call(claims.release, client)


async def _read_and_save(client: Client, fetcher: Fetcher, store: StoreThread) -> PollResult | None:
    started = timezone.now()
    visit = Visit(fetcher, client.kind, await store.call(known_sections, client))
    results = await visit.read(client.urls)
    if not (result := await store.call(saving.save_poll, client, results, fetcher.config)):
        return None
    stored: set[int] = set()
    with suppress(TimeoutError):
        async with asyncio.timeout(fetcher.deadline - monotonic()):
            async for found in ListFinder(fetcher).lists(visit.sources):
                aliases = fetcher.other_addresses(found.url)
                stored.add(await store.call(saving.save_list, client, found.to_dict(), *aliases))
            await store.call(
                mark_failures, fetcher.failures(), _outage(client, result), stored, started
            )
    result.lists = len(stored)
    return result


def _outage(client: Client, result: PollResult) -> dict[str, str]:
    """A site that gave no page at all also failed for the lists that were never reached."""
    return {urlsplit(url).netloc: result.problem for url in client.urls if result.is_down}
