"""The top-k lists on a client's pages, and on the pages whose links there announce one."""

import asyncio
import logging
from collections.abc import AsyncIterator

from scrapy.http import HtmlResponse
from scrapy.linkextractors import IGNORED_EXTENSIONS

from topkcrawl.clients.fetching import Fetcher, Unreadable
from topkcrawl.extraction import Extraction, NoList
from topkcrawl.page.source import Source
from topkcrawl.paging.gathering import Gatherer, Walk
from topkcrawl.paging.titles import announcement_in, surely_announces
from topkcrawl.records import RankedList, list_id
from topkcrawl.sources.links import ANNOUNCED, links_of
from topkcrawl.sources.nofollow import Nofollow
from topkcrawl.urls import site_of
from topkcrawl.workers.pool import PageItem, Workers

logger = logging.getLogger(__name__)

MAX_LINKED_LISTS = 5
MAX_PAGES_OF_A_LIST = 12


class ListFinder:
    def __init__(self, fetcher: Fetcher) -> None:
        self.fetcher, self.config = fetcher, fetcher.config
        self.options = self.config.extraction_options()
        limit = min(self.config.max_list_pages, MAX_PAGES_OF_A_LIST)
        self.gatherer = Gatherer({}, Workers(0), self.options, limit, deny=None)

    async def lists(self, sources: list[Source]) -> AsyncIterator[RankedList]:
        sources = sorted(sources, key=lambda source: len(source.url))  # the home page first
        marked = [await self.fetcher.nofollow(source) for source in sources]
        linked = await asyncio.to_thread(_announced_links, sources, marked)
        pages: list[Source | str] = [*sources, *linked]
        for page in pages:
            try:
                yield await self._list(page)
            except (NoList, Unreadable) as why:
                logger.debug("No list on %s: %s", page, why)
            except Exception as error:
                logger.warning("Could not read a list from %s: %r", page, error)

    async def _list(self, page: Source | str) -> RankedList:
        source = await self._fetch(page) if isinstance(page, str) else page
        announcement = await asyncio.to_thread(announcement_in, source.html, self.config.models)
        if not announcement:
            raise NoList("no_list_title")
        if surely_announces(announcement) and not source.rendered:
            source = await self.fetcher.source(_response(source), render=True)
        item = PageItem(source, self.options, self.gatherer.workers)
        step = await self.gatherer.begin(item, announcement)
        while isinstance(step, Walk):
            step = await self._walk_on(step)
        return await asyncio.to_thread(Extraction(step, self.options).run)

    async def _walk_on(self, walk: Walk) -> Walk | Source:
        last = (walk.source.continuations or [walk.source])[-1]
        if walk.url in await self.fetcher.nofollow(last):
            return await self.gatherer.turn_away(walk, was_fetched=False)
        try:
            page = await self._fetch(walk.url, render=walk.source.rendered)
        except Unreadable:
            return await self.gatherer.turn_away(walk, was_fetched=False)
        if not self.gatherer.belongs(walk, page):
            return await self.gatherer.turn_away(walk, was_fetched=True)
        return await self.gatherer.advance(walk, page)

    async def _fetch(self, url: str, *, render: bool = False) -> Source:
        response = await self.fetcher.fetch(url, site_of(url))
        return await self.fetcher.source(response, render=render)


def _response(source: Source) -> HtmlResponse:
    return HtmlResponse(source.url, body=source.html, encoding="utf-8")


def _announced_links(sources: list[Source], marked: list[Nofollow]) -> list[str]:
    read = {list_id(source.url) for source in sources}
    urls = {
        list_id(url): url
        for source, nofollow in zip(sources, marked, strict=True)
        for url, promise in links_of(source.html, source.url, IGNORED_EXTENSIONS).items()
        if site_of(url) == site_of(source.url) and promise == ANNOUNCED and url not in nofollow
    }
    return [url for key, url in urls.items() if key not in read][:MAX_LINKED_LISTS]
