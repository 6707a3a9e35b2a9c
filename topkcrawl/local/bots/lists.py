"""The top-k lists on a client's pages, and on the pages whose links there announce one."""

import asyncio
import logging
from collections.abc import AsyncIterator

from scrapy.http import HtmlResponse
from scrapy.linkextractors import IGNORED_EXTENSIONS

from topkcrawl.crawl.paging.needs import Browser, FetchedPage, Need, NextPage
from topkcrawl.crawl.paging.paginator import Paginator
from topkcrawl.crawl.paging.reader import SPARING, ListReader
from topkcrawl.crawl.workers.extractor import Extractor
from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.crawl.workers.rereading import INCOMPLETE, read_lists
from topkcrawl.errors import NoList
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.extraction.rules.rule import Rule, rule_for
from topkcrawl.items import PageItem, Source
from topkcrawl.local.bots.fetching import Fetcher, Unreadable
from topkcrawl.local.clients.local_lists import MissingLists
from topkcrawl.local.clients.problems import GONE
from topkcrawl.records import Json
from topkcrawl.sources.links import ANNOUNCED, links_of
from topkcrawl.sources.nofollow import Nofollow
from topkcrawl.urls import list_id, site_of

logger = logging.getLogger(__name__)

MAX_LINKED_LISTS = 5
MAX_PAGES_OF_A_LIST = 12


class ListFinder:
    def __init__(self, fetcher: Fetcher) -> None:
        self.fetcher, config = fetcher, fetcher.config
        self.missing = MissingLists()
        self.extractor = Extractor(Pool(0), Options.from_config(config))
        limit = min(config.max_list_pages, MAX_PAGES_OF_A_LIST)
        paginator = Paginator({}, self.extractor, limit, deny=None)
        self.reader = ListReader(paginator, SPARING if fetcher.renderer else "never")

    async def lists(self, sources: list[Source]) -> AsyncIterator[tuple[Json, Provenance]]:
        sources = sorted(sources, key=lambda source: len(source.url))  # the home page first
        marked = [await self.fetcher.nofollow(source) for source in sources]
        linked = await asyncio.to_thread(
            _announced_links, sources, marked, self.extractor.options.rules
        )
        pages: list[Source | str] = [*sources, *linked[:MAX_LINKED_LISTS]]
        self.missing.unread.update(map(list_id, linked[MAX_LINKED_LISTS:]))
        for page in pages:
            address = list_id(page if isinstance(page, str) else page.url)
            try:
                for found in await self._lists(await self._gathered(page)):
                    yield found
            except (NoList, Unreadable) as why:
                logger.debug("No list on %s: %s", page, why)
                if isinstance(why, Unreadable) and str(why) not in GONE:
                    self.missing.unread.add(address)
                elif isinstance(why, NoList) and isinstance(page, str):
                    self.missing.without_list.add(address)
            except Exception as error:
                logger.warning("Could not read a list from %s: %r", page, error)
                self.missing.unread.add(address)

    async def _lists(self, source: Source) -> list[tuple[Json, Provenance]]:
        """A part of a list comes as withheld, since a stored list may have shrunk to it."""
        options, is_part = self.extractor.options, False
        try:
            records = [(await self.extractor.all_steps(source)).to_dict()]
        except NoList as no_list:
            if not (is_part := no_list.reason == INCOMPLETE):
                raise
            records = await self.extractor.pool.call(read_lists, source, options)
        provenance = await asyncio.to_thread(Provenance.of, source, options, is_withheld=is_part)
        return [(record, provenance) for record in records]

    async def _gathered(self, page: Source | str) -> Source:
        """The page, rendered where that helps, with the later pages of its list."""
        source = await self._fetch(page) if isinstance(page, str) else page
        step = await self.reader.read(FetchedPage(source))
        while not isinstance(step, PageItem):
            step = await (
                self._render(step) if isinstance(step, Browser) else self._next_page(step)
            )
        return step.source

    async def _render(self, need: Browser) -> Need | PageItem:
        if partial := need.page.partial:
            source = await self._fetch(partial.url, render=True)  # from the fetcher's memory
        else:
            source = await self.fetcher.source(_response(need.page.source), render=True)
        return await self.reader.after_browser(need, source)

    async def _next_page(self, need: NextPage) -> Need | PageItem:
        if need.url in await self.fetcher.nofollow(need.partial.last_page):
            return await self.reader.without_page(need.partial)
        try:
            source = await self._fetch(need.url)
        except Unreadable:
            self.missing.unread.add(list_id(need.partial.source.url))
            return await self.reader.without_page(need.partial)
        return await self.reader.read(FetchedPage(source, need.partial))

    async def _fetch(self, url: str, *, render: bool = False) -> Source:
        response = await self.fetcher.fetch(url, site_of(url))
        return await self.fetcher.source(response, render=render)


def _response(source: Source) -> HtmlResponse:
    return HtmlResponse(source.url, body=source.html, encoding="utf-8")


def _is_list_link(url: str, rating: int, rules: tuple[Rule, ...]) -> bool:
    return not rule.no_list if (rule := rule_for(url, rules)) else rating == ANNOUNCED


def _announced_links(
    sources: list[Source], marked: list[Nofollow], rules: tuple[Rule, ...]
) -> list[str]:
    read = {list_id(source.url) for source in sources}
    urls = {
        list_id(url): url
        for source, nofollow in zip(sources, marked, strict=True)
        for url, rating in links_of(source.html, source.url, IGNORED_EXTENSIONS).items()
        if site_of(url) == site_of(source.url)
        and _is_list_link(url, rating, rules)
        and url not in nofollow
    }
    return [url for key, url in urls.items() if key not in read]
