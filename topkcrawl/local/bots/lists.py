"""Finds the top-k lists on a client's pages, and on the pages whose links there announce one."""

import logging
from collections.abc import AsyncIterator

from scrapy.linkextractors import IGNORED_EXTENSIONS

from topkcrawl.crawl.paging.paginator import Paginator
from topkcrawl.crawl.paging.partial import PartialList
from topkcrawl.crawl.paging.reader import LIKELY_LISTS_ONLY, ListReader
from topkcrawl.crawl.workers.extractor import Extractor
from topkcrawl.crawl.workers.steps import lists_for_store
from topkcrawl.crawl.workers.worker import WorkerFailed
from topkcrawl.errors import NoList
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.extraction.rules.rule import rule_for
from topkcrawl.items import Source
from topkcrawl.local.bots.fetching import Fetcher, Unreadable
from topkcrawl.local.clients.local_lists import MissingLists
from topkcrawl.local.clients.problems import GONE
from topkcrawl.records import Json
from topkcrawl.sources.documents import FetchedPage
from topkcrawl.sources.links import ANNOUNCED, links_of
from topkcrawl.urls import list_id, site_of

logger = logging.getLogger(__name__)

Lists = AsyncIterator[tuple[Json, Provenance]]
MAX_LINKED_LISTS = 5
MAX_PAGES_OF_A_LIST = 12


class ListFinder:
    def __init__(self, fetcher: Fetcher) -> None:
        self.fetcher, self.options = fetcher, Options.from_config(fetcher.config)
        self.missing = MissingLists()
        limit = min(fetcher.config.max_list_pages, MAX_PAGES_OF_A_LIST)
        self.paginator = Paginator({}, Extractor(fetcher.pool, self.options), limit, deny=None)
        self.reader = ListReader(self.paginator, LIKELY_LISTS_ONLY, fetcher.render)

    def lists_on(self, pages: list[FetchedPage]) -> Lists:
        at_hand = {page.source.url: page for page in pages}
        return self._lists(sorted(at_hand, key=len), at_hand)

    async def lists_behind(self, pages: list[FetchedPage]) -> Lists:
        """Yields the lists that these pages link to."""
        sources = sorted((page.source for page in pages), key=lambda source: len(source.url))
        linked = await self._list_links(sources)  # those of the home page first
        self.missing.unread.update(map(list_id, linked[MAX_LINKED_LISTS:]))
        async for found in self._lists(linked[:MAX_LINKED_LISTS], {}):
            yield found

    async def _lists(self, urls: list[str], at_hand: dict[str, FetchedPage]) -> Lists:
        """Yields the lists at these addresses, and fills `missing`."""
        for url in urls:
            try:
                source = await self._whole_list(at_hand.get(url) or await self._fetch(url))
                for found in await self.fetcher.in_worker(lists_for_store, source, self.options):
                    yield found
            except (Unreadable, WorkerFailed) as why:
                logger.debug("Could not read %s: %s", url, why)
                if str(why) not in GONE:
                    self.missing.unread.add(list_id(url))
            except NoList as why:
                logger.debug("No list on %s: %s", url, why)
                if url not in at_hand:
                    self.missing.without_list.add(list_id(url))
            except Exception as error:
                logger.warning("Could not read a list from %s: %r", url, error)
                self.missing.unread.add(list_id(url))

    async def _whole_list(self, page: FetchedPage) -> Source:
        """The page, rendered where that helps, with the later pages of its list."""
        step = await self.reader.begin(page)
        while isinstance(step, PartialList):
            step = await self._next_page(step)
        return step

    async def _next_page(self, partial: PartialList) -> PartialList | Source:
        if partial.url in await self.fetcher.nofollow(partial.last_page):
            return await self.paginator.skip_page(partial)
        try:
            page = await self._fetch(partial.url)
        except Unreadable:
            self.missing.unread.add(list_id(partial.source.url))
            return await self.paginator.skip_page(partial)
        if await self.reader.continues(partial, page):
            return await self.paginator.add_page(partial, page.source)
        return await self.paginator.skip_page(partial, was_fetched=True)

    async def _fetch(self, url: str) -> FetchedPage:
        return await self.fetcher.page(await self.fetcher.fetch(url, site_of(url)))

    async def _list_links(self, sources: list[Source]) -> list[str]:
        """The links to the site's other pages whose words, or a rule, say that they have a list."""
        urls: dict[str, str] = {}
        for source in sources:
            nofollow = await self.fetcher.nofollow(source)
            links = await self.fetcher.in_worker(
                links_of, source.html, source.url, IGNORED_EXTENSIONS
            )
            for url, rating in links.items():
                rule = rule_for(url, self.options.rules)
                is_list = not rule.no_list if rule else rating == ANNOUNCED
                if is_list and site_of(url) == site_of(source.url) and url not in nofollow:
                    urls[list_id(url)] = url
        read = {list_id(source.url) for source in sources}
        return [url for key, url in urls.items() if key not in read]
