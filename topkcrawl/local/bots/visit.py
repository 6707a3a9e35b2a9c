"""Reads a client's site for one poll: its URLs, their sections, later pages and feeds."""

import asyncio
import logging
from dataclasses import replace
from functools import partial
from time import monotonic

from scrapy.http import Response

from topkcrawl.extraction.models.trained import load_entry_model
from topkcrawl.extraction.page.limits import PageTooLarge
from topkcrawl.extraction.page.text import SCRIPT, is_shell
from topkcrawl.items import Source
from topkcrawl.local.bots.feeds import add_feeds, read_as_feed, with_page_titles
from topkcrawl.local.bots.fetching import Fetcher, Unreadable
from topkcrawl.local.bots.later_pages import read_later_pages
from topkcrawl.local.bots.middlewares import TOO_SLOW
from topkcrawl.local.bots.sections import sections_to_follow
from topkcrawl.local.clients.results import PageResult
from topkcrawl.local.entries import ListingPage, read_page
from topkcrawl.local.entries.locality import Locality
from topkcrawl.sources.nofollow import Nofollow
from topkcrawl.urls import list_id, site_of, web_url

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
            source, listing = await self._read_listing(response, self.patterns.get(url))
            nofollow = await self.fetcher.nofollow(source)
            _drop_links(listing, nofollow)
            if source.html:
                self.sources.append(source)
            elif listing.kind == "event":
                self.calendars.add(url)
            if site and listing.kind not in ("event", "notice"):
                listing.calendars = []  # a site may name its calendar on every page
            result = PageResult(url, entries=list(listing.entries), reached=response.url)
            # True until they are read, since the time may run out.
            result.feed_failed = bool(listing.feed or listing.calendars)
            if later := listing.next_page or next(iter(listing.letters), None):
                result.later_problem = f"{later}: {TOO_SLOW}"
            if not site:
                result.sections = self._sections(url, source, listing, nofollow)
                sections = [section for section in sections if section not in nofollow]
                sections = result.sections or ([] if listing.entries else sections)
            rest = [self._read_rest(result, listing, source)]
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

    async def _read_rest(self, result: PageResult, first: ListingPage, source: Source) -> None:
        site = site_of(source.url)

        async def later_page(url: str) -> ListingPage:
            response = await self.fetcher.fetch(url, site)
            page, listing = await self._read_listing(response, self.patterns.get(result.url))
            _drop_links(listing, await self.fetcher.nofollow(page))
            # "Page 2" may not say what it lists.
            listing.entries = [
                replace(entry, kind=first.kind) if entry.kind == listing.kind else entry
                for entry in listing.entries
            ]
            return listing

        await add_feeds(result, first, partial(self.fetcher.fetch, site=site), self.locality)
        await read_later_pages(result, first, later_page)

    async def _read_listing(
        self, response: Response, pattern: str | None = None
    ) -> tuple[Source, ListingPage]:
        if feed := await asyncio.to_thread(read_as_feed, response, self.locality):
            return Source(response.url, ""), feed
        model = load_entry_model(self.fetcher.config.models)
        read = partial(
            read_page, client_kind=self.kind, pattern=pattern, locality=self.locality, model=model
        )
        source = await self.fetcher.source(response)
        listing = await asyncio.to_thread(read, source)
        is_settled = self.fetcher.config.render in ("always", "never")
        was_tried = source.rendered or is_shell(source.html) or is_settled
        is_found = listing.pattern if pattern else listing.entries
        if not is_found and not was_tried and SCRIPT.search(source.html):
            # A full menu and footer may stand around records that a script fetches.
            source = await self.fetcher.source(response, render=True)
            listing = await asyncio.to_thread(read, source)
        is_blank = not (listing.entries or listing.sections or listing.feed or listing.calendars)
        if is_blank and not source.rendered and is_shell(source.html):
            raise Unreadable("scripts build the page, and no browser rendered it")
        return source, listing

    def _sections(
        self, url: str, source: Source, listing: ListingPage, nofollow: Nofollow
    ) -> list[str]:
        """The sections to follow, under their known URLs even if tracking parameters changed."""
        known = [*self.known_sections, *self.results]
        spellings = {list_id(known_url): known_url for known_url in known}
        offered = [link for link in listing.sections if (web_url(link) or link) not in nofollow]
        linked = sections_to_follow(url, source.url, offered, self.kind)
        return [spellings.get(list_id(link), link) for link in linked]


def _drop_links(listing: ListingPage, nofollow: Nofollow) -> None:
    if listing.feed and listing.feed in nofollow:
        listing.feed = None
    if listing.next_page and listing.next_page in nofollow:
        listing.next_page = None
    listing.calendars = [url for url in listing.calendars if url not in nofollow]
    listing.letters = [url for url in listing.letters if url not in nofollow]
