"""Reads a client's site for one poll: its URLs, their sections, later pages and feeds."""

import asyncio
import logging
from dataclasses import dataclass, field, replace
from time import monotonic

from scrapy.http import Response

from topkcrawl.errors import NoList
from topkcrawl.extraction.page.text import SCRIPT, is_shell
from topkcrawl.items import Source
from topkcrawl.local.bots.feeds import add_feeds, read_as_feed, with_page_titles
from topkcrawl.local.bots.fetching import Fetcher, Unreadable
from topkcrawl.local.bots.later_pages import read_later_pages
from topkcrawl.local.bots.middlewares import TOO_SLOW
from topkcrawl.local.bots.sections import sections_to_follow
from topkcrawl.local.clients.results import TOO_MANY, PageResult
from topkcrawl.local.entries import ListingPage, read_page
from topkcrawl.local.entries.locality import Locality
from topkcrawl.sources.documents import FetchedPage
from topkcrawl.sources.nofollow import Nofollow
from topkcrawl.urls import list_id, page_key, site_of, web_url

logger = logging.getLogger(__name__)


@dataclass
class Visit:
    fetcher: Fetcher
    kind: str  # the client's
    known_sections: dict[str, list[str]]
    locality: Locality
    patterns: dict[str, str]  # of the pages that were mended
    results: dict[str, PageResult] = field(default_factory=dict)
    pages: list[FetchedPage] = field(default_factory=list)  # without feeds and calendars
    calendars: set[str] = field(default_factory=set)  # the client's URLs that are calendars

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
            page, listing, nofollow = await self._read_listing(response, self._pattern(url))
            if page:
                self.pages.append(page)
            elif listing.kind == "event":
                self.calendars.add(url)
            if site and listing.kind not in ("event", "notice"):
                listing.calendars = []  # a site may name its calendar on every page
            result = PageResult(url, entries=list(listing.entries), reached=response.url)
            result.cut_short = TOO_MANY if listing.is_cut else ""
            # True until they are read, since the time may run out.
            result.feed_failed = bool(listing.feed or listing.calendars)
            if later := listing.next_page or next(iter(listing.letters), None):
                result.later_problem = f"{later}: {TOO_SLOW}"
            if not site:
                result.sections = self._sections(url, response.url, listing, nofollow)
                sections = [section for section in sections if section not in nofollow]
                sections = result.sections or ([] if listing.entries else sections)
            rest = [self._read_rest(result, listing)]
        except Unreadable as why:
            result = PageResult(url, str(why))
        except NoList as past_a_limit:
            result = PageResult(url, past_a_limit.why)
        except Exception as error:
            logger.warning("Could not read %s: %r", url, error)
            result = PageResult(url, f"the page could not be read ({type(error).__name__})")
        self.results[url] = result
        unread = [section for section in sections if section not in self.results]
        self.results |= {section: PageResult(section, TOO_SLOW) for section in unread}
        await asyncio.gather(*rest, *(self._read(section, site_of(section)) for section in unread))

    async def _read_rest(self, result: PageResult, first: ListingPage) -> None:
        """Adds the entries of a page's feed, calendars and later pages to its result."""
        site = site_of(result.reached)

        async def later_page(url: str) -> ListingPage:
            response = await self.fetcher.fetch(url, site)
            _, listing, _ = await self._read_listing(response, self._pattern(result.url))
            # "Page 2" may not say what it lists.
            listing.entries = [
                replace(entry, kind=first.kind) if entry.kind == listing.kind else entry
                for entry in listing.entries
            ]
            return listing

        await add_feeds(result, first, self.fetcher, self.locality)
        await read_later_pages(result, first, later_page)

    async def _read_listing(
        self, response: Response, pattern: str | None
    ) -> tuple[FetchedPage | None, ListingPage, Nofollow]:
        """The page unless it is a feed, its entries and allowed links, and the forbidden ones."""
        if feed := await read_as_feed(response, self.fetcher, self.locality):
            return None, feed, await self.fetcher.nofollow(Source(response.url, ""))
        page = await self.fetcher.page(response)
        how = self.kind, pattern, self.locality, self.fetcher.config.models
        listing = await self.fetcher.in_worker(read_page, page.source, *how)
        html, is_settled = page.source.html, self.fetcher.config.render in ("always", "never")
        was_tried = page.source.rendered or is_shell(html) or is_settled
        is_found = listing.pattern if pattern else listing.entries
        if not is_found and not was_tried and SCRIPT.search(html):
            # A full menu and footer may stand around records that a script fetches.
            await self.fetcher.render(page)
            listing = await self.fetcher.in_worker(read_page, page.source, *how)
        is_blank = not (listing.entries or listing.sections or listing.feed or listing.calendars)
        if is_blank and not page.source.rendered and is_shell(html):
            raise Unreadable("scripts build the page, and no browser rendered it")
        nofollow = await self.fetcher.nofollow(page.source)
        _drop_links(listing, nofollow)
        return page, listing, nofollow

    def _pattern(self, url: str) -> str | None:
        """The page's mend, though a link may spell its address differently."""
        own = (self.patterns[page] for page in self.patterns if page_key(page) == page_key(url))
        return self.patterns.get(url) or next(own, None)

    def _sections(
        self, url: str, reached: str, listing: ListingPage, nofollow: Nofollow
    ) -> list[str]:
        """The sections to follow, under their known URLs even if tracking parameters changed."""
        known = [*self.known_sections, *self.results]
        spellings = {list_id(known_url): known_url for known_url in known}
        offered = [link for link in listing.sections if (web_url(link) or link) not in nofollow]
        linked = sections_to_follow(url, reached, offered, self.kind)
        return [spellings.get(list_id(link), link) for link in linked]


def _drop_links(listing: ListingPage, nofollow: Nofollow) -> None:
    if listing.feed and listing.feed in nofollow:
        listing.feed = None
    if listing.next_page and listing.next_page in nofollow:
        listing.next_page = None
    listing.calendars = [url for url in listing.calendars if url not in nofollow]
    listing.letters = [url for url in listing.letters if url not in nofollow]
