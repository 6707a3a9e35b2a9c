"""Gathers the pages of one list: back to its first page, then on to its last."""

import re
from dataclasses import replace
from typing import Any

from topkcrawl.crawl.paging.partial import PartialList
from topkcrawl.crawl.paging.titles import ListTitle, title_parts
from topkcrawl.crawl.workers.extractor import Extractor
from topkcrawl.crawl.workers.steps import ParsedPage
from topkcrawl.errors import NoList
from topkcrawl.extraction.page.headlines import read_headlines
from topkcrawl.extraction.page.limits import MAX_CHARACTERS
from topkcrawl.extraction.page.paging.pager import Neighbour
from topkcrawl.extraction.page.text import is_same_text, is_shell
from topkcrawl.extraction.title import Announcement
from topkcrawl.items import Source
from topkcrawl.urls import list_id, site_of, web_url


class Paginator:
    """Each step returns a partial list whose `url` is to be fetched, or the finished source."""

    def __init__(
        self,
        state: dict[str, Any],
        extractor: Extractor,
        max_pages: int,
        deny: re.Pattern[str] | None,
    ) -> None:
        self.extractor, self.max_pages, self.deny = extractor, max_pages, deny
        self.first_pages: set[str] = state.setdefault("first_pages", set())
        self.later_pages: set[str] = state.setdefault("later_pages", set())
        # For each page with a neighbour: its title, and when the first list to reach it began.
        self.claims: dict[str, tuple[list[str], float]] = state.setdefault("claims", {})

    def refuse_if_read(self, url: str) -> None:
        """Raises NoList for a page that already belongs to a list."""
        if list_id(url) in self.later_pages:
            raise NoList("continuation")
        if list_id(url) in self.first_pages:
            raise NoList("duplicate")

    async def begin(self, source: Source, announcement: Announcement) -> PartialList | Source:
        """Starts a list at the page where the crawl met it, which may be in its middle."""
        paging = await self.extractor.run(ParsedPage.paging, source)
        self.refuse_if_read(source.url)
        if not (paging.next or paging.previous):
            self.first_pages.add(list_id(source.url))
            return source
        partial = PartialList(source, ListTitle.of(announcement), announcement.is_likely)
        back = paging.previous
        # Under the same title, page 2 of a directory may repeat the "Top 10" of page 1.
        if back and not back.is_sure and partial.is_eager and await self._is_whole(partial):
            self._claim_first(source, None, partial.title)
            return source
        return await self._go_back(partial, back)

    def belongs(self, partial: PartialList, page: Source) -> bool:
        """Whether the answer to the list's request is another of its pages."""
        if site_of(page.url) != site_of(partial.source.url) or list_id(page.url) in partial.visited:
            return False
        last = partial.last_page
        # Some servers answer any page number with the same page.
        if (
            not partial.is_backwards
            and is_same_text(page.html, last.html)
            and not is_shell(page.html)
        ):
            return False
        parts = title_parts(read_headlines(page.html))
        return partial.title.is_among(parts, is_surely_linked=partial.is_sure)

    async def add_page(self, partial: PartialList, page: Source) -> PartialList | Source:
        paging = await self.extractor.run(ParsedPage.paging, page)
        if partial.is_backwards:
            # An index may bear the title too, but does not lead on.
            if not paging.next:
                return await self.skip_page(partial, was_fetched=True)
            if partial.closes_ring:
                return await self._start(replace(partial, source=page))
            partial.visited.append(list_id(partial.url))
            return await self._go_back(replace(partial, source=page), paging.previous)
        partial.visited += [list_id(partial.url), list_id(page.url)]
        self.later_pages.update(partial.visited[-2:])
        partial.source.continuations.append(page)
        partial.source.has_unread_rest |= page.has_unread_rest
        return await self._go_on(partial, paging.next)

    async def skip_page(
        self, partial: PartialList, *, was_fetched: bool = False
    ) -> PartialList | Source:
        """Goes on without the page that was asked for: it failed, or is not of the list."""
        if partial.is_backwards:
            return await self._start(partial)
        # Where "Next" has led to a page of the list before, it would have done so again.
        partial.source.has_unread_rest |= bool(partial.source.continuations) and not was_fetched
        return partial.source

    async def _go_back(self, partial: PartialList, back: Neighbour | None) -> PartialList | Source:
        """Asks for the page before, or turns round if there is none."""
        self._claim(partial, partial.source)
        partial.visited.append(list_id(partial.source.url))
        if back and back.url and list_id(back.url) == partial.visited[0] != partial.visited[-1]:
            # A ring of slides has no first page, so it begins where the crawl entered it.
            return replace(partial, url=back.url, visited=[], closes_ring=True)
        url = self._address(partial, back)
        if not (back and url) or len(set(partial.visited)) >= self.max_pages:
            return await self._start(partial)
        parts, began = self.claims.get(list_id(url), ([], partial.began))
        # Only the later of two lists gives way, so that one survives in a ring of slides.
        if began < partial.began and partial.title.is_among(parts, is_surely_linked=back.is_sure):
            raise NoList("continuation")
        return replace(partial, url=url, is_sure=back.is_sure, is_backwards=True)

    async def _start(self, partial: PartialList) -> PartialList | Source:
        """Takes the earliest page so far as the first, and goes forwards from it."""
        source = partial.source
        ahead = (await self.extractor.run(ParsedPage.paging, source)).next
        self._claim_first(source, ahead, partial.title)
        return await self._go_on(
            replace(partial, visited=[list_id(source.url)], next_trial=1), ahead
        )

    async def _go_on(self, partial: PartialList, ahead: Neighbour | None) -> PartialList | Source:
        """Asks for the next page, unless the list is whole or at a limit."""
        source = partial.source
        pages = [source, *source.continuations]
        self._claim(partial, pages[-1])
        url = self._address(partial, ahead)
        if not (ahead and url) or await self._is_whole(partial):
            return source
        if len(pages) >= self.max_pages or sum(len(page.html) for page in pages) > MAX_CHARACTERS:
            return await self.skip_page(replace(partial, is_backwards=False))
        return replace(partial, url=url, is_sure=ahead.is_sure, is_backwards=False)

    def _address(self, partial: PartialList, link: Neighbour | None) -> str | None:
        """The link's URL, if the list may follow it and has not yet."""
        url = (
            web_url(link.url) if link and link.url and (link.is_sure or partial.is_eager) else None
        )
        if (
            not url
            or site_of(url) != site_of(partial.source.url)
            or (self.deny and self.deny.search(url))
        ):
            return None
        return None if list_id(url) in partial.visited else url

    async def _is_whole(self, partial: PartialList) -> bool:
        pages = 1 + len(partial.source.continuations)
        if not partial.title.has_count or pages < partial.next_trial:
            return False
        trial = await self.extractor.run(ParsedPage.trial, partial.source)
        # A trial after each of 100 slides would read 5,000 pages, so guess when the list is full.
        full_at = pages * (trial.k or 0) // max(len(trial.names), 1)
        partial.next_trial = min(full_at, 2 * pages) if full_at >= pages else 2 * pages
        return trial.is_whole

    def _claim(self, partial: PartialList, page: Source) -> None:
        parts = title_parts(read_headlines(page.html))
        self.claims.setdefault(list_id(page.url), (parts, partial.began))

    def _claim_first(self, source: Source, ahead: Neighbour | None, title: ListTitle) -> None:
        self.refuse_if_read(source.url)
        self.first_pages.add(list_id(source.url))
        if ahead and ahead.url and ahead.is_sure:
            # /best and /best/1 are one page, known by where it leads.
            alias = f"{title.core} > {list_id(ahead.url)}"
            if alias in self.first_pages:
                raise NoList("duplicate")
            self.first_pages.add(alias)
