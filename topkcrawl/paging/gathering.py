"""Gathers the pages of one list: back to its first page, then on to its last.

All that a walk knows travels in its request as plain values, so a queue on disk can hold it.
"""

import re
from dataclasses import asdict, dataclass, field, replace
from time import time
from typing import Any, Self

from topkcrawl.extraction import Extraction, NoList, Options
from topkcrawl.page.headlines import read_headlines
from topkcrawl.page.limits import MAX_CHARACTERS
from topkcrawl.page.source import Source
from topkcrawl.page.text import is_same_text, is_shell
from topkcrawl.paging.pager import Neighbour, read_paging
from topkcrawl.paging.titles import ListTitle, surely_announces, title_parts
from topkcrawl.paging.trial import try_list
from topkcrawl.records import list_id
from topkcrawl.title import Announcement
from topkcrawl.urls import site_of, web_url
from topkcrawl.workers.pool import PageItem, Workers


@dataclass
class Walk:
    source: Source  # the earliest page so far, with those read after it
    title: ListTitle
    is_eager: bool  # whether a bare "Next" is worth a request
    began: float = field(default_factory=time)
    visited: list[str] = field(default_factory=list)
    next_trial: int = 1  # at this many pages
    # The request under way.
    url: str = ""
    is_sure: bool = False
    is_backwards: bool = False
    closes_ring: bool = False
    # The source as a worker has parsed it. Only until the first request.
    parsed: PageItem | None = None

    def to_meta(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_meta(cls, meta: dict[str, Any]) -> Self:
        later = [Source(**page) for page in meta["source"]["continuations"]]
        source = Source(**meta["source"] | {"continuations": later})
        own: dict[str, Any] = {"source": source, "title": ListTitle(**meta["title"])}
        own["visited"] = list(meta["visited"])
        return cls(**meta | own)


class Gatherer:
    """Each step returns a walk whose `url` is to be fetched, or the finished source."""

    def __init__(
        self,
        state: dict[str, Any],
        workers: Workers,
        options: Options,
        max_pages: int,
        deny: re.Pattern[str] | None,
    ) -> None:
        self.workers = workers
        self.options, self.max_pages, self.deny = options, max_pages, deny
        self.first_pages: set[str] = state.setdefault("first_pages", set())
        self.later_pages: set[str] = state.setdefault("later_pages", set())
        # For each page with a neighbour: its title, and when the first walk to reach it began.
        self.claims: dict[str, tuple[list[str], float]] = state.setdefault("claims", {})

    def refuse_if_read(self, url: str) -> None:
        if list_id(url) in self.later_pages:
            raise NoList("continuation")
        if list_id(url) in self.first_pages:
            raise NoList("duplicate")

    async def begin(self, page: PageItem, announcement: Announcement) -> Walk | Source:
        source, paging = page.source, await page.take(Extraction.read_paging)
        self.refuse_if_read(source.url)
        if not (paging.next or paging.previous):
            self.first_pages.add(list_id(source.url))
            return source
        walk = Walk(source, ListTitle.of(announcement), surely_announces(announcement), parsed=page)
        back = paging.previous
        # Under the same title, page 2 of a directory may repeat the "Top 10" of page 1.
        if back and not back.is_sure and walk.is_eager and await self._is_whole(walk):
            self._claim_first(source, None, walk.title)
            return source
        step = await self._go_back(walk, back)
        return replace(step, parsed=None) if isinstance(step, Walk) else step

    def belongs(self, walk: Walk, page: Source) -> bool:
        """Whether the answer to the walk's request is another page of its list."""
        if site_of(page.url) != site_of(walk.source.url) or list_id(page.url) in walk.visited:
            return False
        last = (walk.source.continuations or [walk.source])[-1]
        # Some servers answer any page number with the same page.
        if not walk.is_backwards and is_same_text(page.html, last.html) and not is_shell(page.html):
            return False
        parts = title_parts(read_headlines(page.html))
        return walk.title.is_among(parts, is_surely_linked=walk.is_sure)

    async def advance(self, walk: Walk, page: Source) -> Walk | Source:
        paging = await self.workers.call(read_paging, page.html, page.url)
        if walk.is_backwards:
            # An index may bear the title too, but does not lead on.
            if not paging.next:
                return await self.turn_away(walk, was_fetched=True)
            if walk.closes_ring:
                return await self._start(replace(walk, source=page))
            walk.visited.append(list_id(walk.url))
            return await self._go_back(replace(walk, source=page), paging.previous)
        walk.visited += [list_id(walk.url), list_id(page.url)]
        self.later_pages.update(walk.visited[-2:])
        walk.source.continuations.append(page)
        walk.source.has_unread_rest |= page.has_unread_rest
        return await self._go_on(walk, paging.next)

    async def turn_away(self, walk: Walk, *, was_fetched: bool) -> Walk | Source:
        """The request gave no page of the list."""
        if walk.is_backwards:
            return await self._start(walk)
        # Where "Next" has led to a page of the list before, it would have done so again.
        walk.source.has_unread_rest |= bool(walk.source.continuations) and not was_fetched
        return walk.source

    async def _go_back(self, walk: Walk, back: Neighbour | None) -> Walk | Source:
        self._claim(walk, walk.source)
        walk.visited.append(list_id(walk.source.url))
        if back and back.url and list_id(back.url) == walk.visited[0] != walk.visited[-1]:
            # A ring of slides has no first page, so it begins where the crawl entered it.
            return replace(walk, url=back.url, visited=[], closes_ring=True)
        url = self._address(walk, back)
        if not (back and url) or len(set(walk.visited)) >= self.max_pages:
            return await self._start(walk)
        parts, began = self.claims.get(list_id(url), ([], walk.began))
        # Only the later of two walks gives way, so that one survives in a ring of slides.
        if began < walk.began and walk.title.is_among(parts, is_surely_linked=back.is_sure):
            raise NoList("continuation")
        return replace(walk, url=url, is_sure=back.is_sure, is_backwards=True)

    async def _start(self, walk: Walk) -> Walk | Source:
        source = walk.source
        ahead = (await self._parsed(walk).take(Extraction.read_paging)).next
        self._claim_first(source, ahead, walk.title)
        return await self._go_on(replace(walk, visited=[list_id(source.url)], next_trial=1), ahead)

    async def _go_on(self, walk: Walk, ahead: Neighbour | None) -> Walk | Source:
        source = walk.source
        pages = [source, *source.continuations]
        self._claim(walk, pages[-1])
        url = self._address(walk, ahead)
        if not (ahead and url) or await self._is_whole(walk):
            return source
        if len(pages) >= self.max_pages or sum(len(page.html) for page in pages) > MAX_CHARACTERS:
            return await self.turn_away(replace(walk, is_backwards=False), was_fetched=False)
        return replace(walk, url=url, is_sure=ahead.is_sure, is_backwards=False)

    def _address(self, walk: Walk, link: Neighbour | None) -> str | None:
        url = web_url(link.url) if link and link.url and (link.is_sure or walk.is_eager) else None
        if (
            not url
            or site_of(url) != site_of(walk.source.url)
            or (self.deny and self.deny.search(url))
        ):
            return None
        return None if list_id(url) in walk.visited else url

    async def _is_whole(self, walk: Walk) -> bool:
        pages = 1 + len(walk.source.continuations)
        if not walk.title.has_count or pages < walk.next_trial:
            return False
        trial = await self._parsed(walk).take(try_list)
        # A trial after each of 100 slides would read 5,000 pages, so guess when the list is full.
        full_at = pages * (trial.k or 0) // max(len(trial.names), 1)
        walk.next_trial = min(full_at, 2 * pages) if full_at >= pages else 2 * pages
        return trial.is_whole

    def _parsed(self, walk: Walk) -> PageItem:
        return walk.parsed or PageItem(walk.source, self.options, self.workers)

    def _claim(self, walk: Walk, page: Source) -> None:
        parts = title_parts(read_headlines(page.html))
        self.claims.setdefault(list_id(page.url), (parts, walk.began))

    def _claim_first(self, source: Source, ahead: Neighbour | None, title: ListTitle) -> None:
        self.refuse_if_read(source.url)
        self.first_pages.add(list_id(source.url))
        if ahead and ahead.url and ahead.is_sure:
            # /best and /best/1 are one page, known by where it leads.
            alias = f"{title.core} > {list_id(ahead.url)}"
            if alias in self.first_pages:
                raise NoList("duplicate")
            self.first_pages.add(alias)
