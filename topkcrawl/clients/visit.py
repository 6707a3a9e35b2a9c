"""Reads a client's site for one poll: its URLs, their sections, later pages and feeds."""

import asyncio
import logging
from dataclasses import replace
from functools import partial
from time import monotonic

from scrapy.http import Response

from topkcrawl.clients.feeds import add_feeds, read_as_feed, with_page_titles
from topkcrawl.clients.fetching import Fetcher, Unreadable
from topkcrawl.clients.later_pages import read_later_pages
from topkcrawl.clients.middlewares import TOO_SLOW
from topkcrawl.clients.results import PageResult
from topkcrawl.clients.sections import sections_to_follow
from topkcrawl.entries import Reading, read_page
from topkcrawl.entries.locality import Locality
from topkcrawl.page.limits import PageTooLarge
from topkcrawl.page.source import Source
from topkcrawl.page.text import SCRIPT, is_shell
from topkcrawl.records import list_id
from topkcrawl.sources.nofollow import Nofollow
from topkcrawl.trained import load_entry_model
from topkcrawl.urls import site_of, web_url

logger = logging.getLogger(__name__)


class Visit:
    def __init__(
        self, fetcher: Fetcher, kind: str, known_sections: dict[str, list[str]], locality: Locality
    ) -> None:
        self.locality = locality
        self.fetcher = fetcher
        self.kind = kind
        self.known_sections = known_sections
        self.results: dict[str, PageResult] = {}
        self.sources: list[Source] = []
        self.calendars: set[str] = set()  # the client's URLs that are calendars
        self.patterns: dict[str, str] = {}  # of the pages that were mended

    async def read(self, urls: list[str]) -> list[PageResult]:
        """Read these URLs and their sections. Pages that miss the deadline count as failed."""
        self.results = {url: PageResult(url, TOO_SLOW) for url in urls}
        try:
            async with asyncio.timeout(self.fetcher.deadline - monotonic()):
                await asyncio.gather(*(self._read(url, None) for url in urls))
        except TimeoutError:
            logger.info("The time for %s ran out", urls[0])
        results = list(self.results.values())
        await asyncio.to_thread(with_page_titles, results, self.calendars)
        return results

    async def _read(self, url: str, site: str | None) -> None:
        """Read a page and then its sections. For a section, `site` is that of its home page."""
        rest, sections = [], self.known_sections.get(url, [])
        try:
            response = await self.fetcher.fetch(url, site)
            source, reading = await self._reading(response, self.patterns.get(url))
            nofollow = await self.fetcher.nofollow(source)
            _drop_links(reading, nofollow)
            if source.html:
                self.sources.append(source)
            elif reading.kind == "event":
                self.calendars.add(url)
            if site and reading.kind not in ("event", "notice"):
                reading.calendars = []  # a site may name its calendar on every page
            result = PageResult(url, entries=list(reading.entries), reached=response.url)
            # True until they are read, since the time may run out.
            result.feed_failed = bool(reading.feed or reading.calendars)
            if later := reading.next_page or next(iter(reading.letters), None):
                result.later_problem = f"{later}: {TOO_SLOW}"
            if not site:
                result.sections = self._sections(url, source, reading, nofollow)
                sections = [section for section in sections if section not in nofollow]
                sections = result.sections or ([] if reading.entries else sections)
            rest = [self._read_rest(result, reading, source)]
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
        await asyncio.gather(*rest, *(self._read(section, site_of(section)) for section in unread))

    async def _read_rest(self, result: PageResult, first: Reading, source: Source) -> None:
        site = site_of(source.url)

        async def later_page(url: str) -> Reading:
            response = await self.fetcher.fetch(url, site)
            page, reading = await self._reading(response, self.patterns.get(result.url))
            _drop_links(reading, await self.fetcher.nofollow(page))
            # "Page 2" may not say what it lists.
            reading.entries = [
                replace(entry, kind=first.kind) if entry.kind == reading.kind else entry
                for entry in reading.entries
            ]
            return reading

        await add_feeds(result, first, partial(self.fetcher.fetch, site=site), self.locality)
        await read_later_pages(result, first, later_page)

    async def _reading(
        self, response: Response, pattern: str | None = None
    ) -> tuple[Source, Reading]:
        if feed := await asyncio.to_thread(read_as_feed, response, self.locality):
            return Source(response.url, ""), feed
        model = load_entry_model(self.fetcher.config.models)
        read = partial(
            read_page, client_kind=self.kind, pattern=pattern, locality=self.locality, model=model
        )
        source = await self.fetcher.source(response)
        reading = await asyncio.to_thread(read, source)
        is_settled = self.fetcher.config.render in ("always", "never")
        was_tried = source.rendered or is_shell(source.html) or is_settled
        is_found = reading.pattern if pattern else reading.entries
        if not is_found and not was_tried and SCRIPT.search(source.html):
            # A full menu and footer may stand around records that a script fetches.
            source = await self.fetcher.source(response, render=True)
            reading = await asyncio.to_thread(read, source)
        is_blank = not (reading.entries or reading.sections or reading.feed or reading.calendars)
        if is_blank and not source.rendered and is_shell(source.html):
            raise Unreadable("scripts build the page, and no browser rendered it")
        return source, reading

    def _sections(
        self, url: str, source: Source, reading: Reading, nofollow: Nofollow
    ) -> list[str]:
        """The sections to follow, under their known URLs even if tracking parameters changed."""
        known = [*self.known_sections, *self.results]
        spellings = {list_id(known_url): known_url for known_url in known}
        offered = [link for link in reading.sections if (web_url(link) or link) not in nofollow]
        linked = sections_to_follow(url, source.url, offered, self.kind)
        return [spellings.get(list_id(link), link) for link in linked]


def _drop_links(reading: Reading, nofollow: Nofollow) -> None:
    if reading.feed and reading.feed in nofollow:
        reading.feed = None
    if reading.next_page and reading.next_page in nofollow:
        reading.next_page = None
    reading.calendars = [url for url in reading.calendars if url not in nofollow]
    reading.letters = [url for url in reading.letters if url not in nofollow]
