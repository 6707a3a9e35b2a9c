"""One poll's reading of a client's site: its URLs, their sections and their feeds."""

import asyncio
import logging
from time import monotonic

from scrapy.http import Response

from topkcrawl.clients.fetching import Fetcher, Unreadable
from topkcrawl.clients.middlewares import TOO_SLOW
from topkcrawl.clients.results import PageResult
from topkcrawl.clients.sections import sections_to_follow
from topkcrawl.entries import Reading, read_page, with_feed
from topkcrawl.page.limits import PageTooLarge
from topkcrawl.page.source import Source
from topkcrawl.page.text import SCRIPT, is_shell
from topkcrawl.records import list_id
from topkcrawl.sources.listings import listed_pages, parse_feed
from topkcrawl.sources.nofollow import Nofollow
from topkcrawl.urls import site_of, web_url

logger = logging.getLogger(__name__)


class Visit:
    def __init__(self, fetcher: Fetcher, kind: str, known_sections: dict[str, list[str]]) -> None:
        self.fetcher = fetcher
        self.kind = kind
        self.known_sections = known_sections
        self.results: dict[str, PageResult] = {}
        self.sources: list[Source] = []
        self.patterns: dict[str, str] = {}  # of the pages that were mended

    async def read(self, urls: list[str]) -> list[PageResult]:
        """What was read by the deadline. The other pages have that as their problem."""
        self.results = {url: PageResult(url, TOO_SLOW) for url in urls}
        try:
            async with asyncio.timeout(self.fetcher.deadline - monotonic()):
                await asyncio.gather(*(self._read(url, None) for url in urls))
        except TimeoutError:
            logger.info("The time for %s ran out", urls[0])
        return list(self.results.values())

    async def _read(self, url: str, site: str | None) -> None:
        """`site` is that of the home page, for a section."""
        feed, sections = [], self.known_sections.get(url, [])
        try:
            response = await self.fetcher.fetch(url, site)
            source, reading = await self._reading(response, self.patterns.get(url))
            nofollow = await self.fetcher.nofollow(source)
            if reading.feed and reading.feed in nofollow:
                reading.feed = None
            result = PageResult(url, entries=reading.entries, feed_failed=bool(reading.feed))
            result.reached = response.url
            if not site:
                result.sections = self._sections(url, source, reading, nofollow)
                sections = [section for section in sections if section not in nofollow]
                sections = result.sections or ([] if reading.entries else sections)
            if reading.feed:
                feed = [self._add_feed(result, reading.feed, reading.kind, site_of(source.url))]
        except Unreadable as why:
            result = PageResult(url, str(why))
        except PageTooLarge as refusal:
            result = PageResult(url, str(refusal))
        except Exception as error:
            logger.warning("Could not read %s: %r", url, error)
            result = PageResult(url, f"the page could not be read ({type(error).__name__})")
        self.results[url] = result
        unread = [section for section in sections if section not in self.results]
        self.results |= {section: PageResult(section, TOO_SLOW) for section in unread}
        await asyncio.gather(*feed, *(self._read(section, site_of(section)) for section in unread))

    async def _reading(
        self, response: Response, pattern: str | None = None
    ) -> tuple[Source, Reading]:
        if await asyncio.to_thread(listed_pages, response):  # the client gave its feed
            feed = await asyncio.to_thread(parse_feed, response)
            items = await asyncio.to_thread(with_feed, [], feed, response.url, "headline")
            if items:
                return Source(response.url, ""), Reading("headline", items)
        source = await self.fetcher.source(response)
        reading = await asyncio.to_thread(read_page, source, self.kind, (), pattern)
        is_settled = self.fetcher.config.render in ("always", "never")
        was_tried = source.rendered or is_shell(source.html) or is_settled
        is_found = reading.pattern if pattern else reading.entries
        if not is_found and not was_tried and SCRIPT.search(source.html):
            # A full menu and footer may stand around records that a script fetches.
            source = await self.fetcher.source(response, render=True)
            reading = await asyncio.to_thread(read_page, source, self.kind, (), pattern)
        is_blank = not (reading.entries or reading.sections or reading.feed)
        if is_blank and not source.rendered and is_shell(source.html):
            raise Unreadable("scripts build the page, and no browser rendered it")
        self.sources.append(source)
        return source, reading

    def _sections(
        self, url: str, source: Source, reading: Reading, nofollow: Nofollow
    ) -> list[str]:
        """Each under the spelling that it had before, whatever tracks the link today."""
        known = [*self.known_sections, *self.results]
        spellings = {list_id(known_url): known_url for known_url in known}
        offered = [link for link in reading.sections if (web_url(link) or link) not in nofollow]
        linked = sections_to_follow(url, source.url, offered, self.kind)
        return [spellings.get(list_id(link), link) for link in linked]

    async def _add_feed(self, result: PageResult, url: str, kind: str, site: str) -> None:
        try:
            response = await self.fetcher.fetch(url, site)
            if not await asyncio.to_thread(listed_pages, response):
                raise Unreadable("it has no items")
            feed = await asyncio.to_thread(parse_feed, response)
            entries = await asyncio.to_thread(with_feed, result.entries, feed, url, kind)
        except Exception as error:
            logger.info("Reading %s without its feed: %r", result.url, error)
            return
        titles = {entry.title for entry in result.entries}
        result.entries = [entry for entry in entries if entry.title in titles]
        result.feed_entries = [entry for entry in entries if entry.title not in titles]
        result.feed_failed = False
