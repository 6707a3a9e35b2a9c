"""Lets a list grow in the browser, by its "load more" control or by scrolling."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import TypeVar

from topkcrawl.extraction import Extraction, Options
from topkcrawl.page.headlines import read_headlines
from topkcrawl.page.source import Source
from topkcrawl.page.text import is_same_text
from topkcrawl.paging.trial import Trial, try_list
from topkcrawl.rendering.loops import run_in
from topkcrawl.workers.pool import PageItem, Workers

MAX_SECONDS = 90
T = TypeVar("T")
Control = tuple[str, str] | None


@dataclass
class Growth:
    """One page's loading of more. `is_cut_short` is its verdict, beside the HTML."""

    source: Source
    max_loads: int
    workers: Workers
    options: Options
    is_cut_short: bool = False
    _latest: PageItem | None = None
    _workers_loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)

    def page_of(self, source: Source) -> PageItem:
        """Most pages do not grow, and a worker has then parsed them already."""
        if not self._latest or self._latest.source != source:
            self._latest = PageItem(source, self.options, self.workers)
        return self._latest

    async def grow(
        self,
        html: str,
        ask: Callable[[Control], Awaitable[bool]],
        settle: Callable[[], Awaitable[str]],
    ) -> str:
        """The page as it was when its list last grew."""
        self.is_cut_short, trial = False, None
        deadline = monotonic() + MAX_SECONDS
        for loads in range(1, self.max_loads + 1):
            paging = await self._take(html, Extraction.read_paging)
            if paging.next and paging.next.is_sure and paging.next.url:
                break  # the crawl fetches that, politely
            if paging.load_more:
                trial = trial or await self._try(html)
            if (trial and trial.is_whole) or not await ask(paging.load_more):
                break
            longer = await settle()
            if not longer:
                self.is_cut_short = True  # it has grown too large
                break
            if is_same_text(longer, html):
                return longer  # in which a spent control may be hidden
            if _has_new_article(html, longer):
                break
            trial, after = trial or await self._try(html), await self._try(longer)
            if trial.is_whole:
                break
            if len(after.names) <= len(trial.names) and len(trial.names) > 2:
                if after.names == trial.names:
                    return longer  # in which a spent control is gone
                # Some lists drop their first rows as they load more.
                self.is_cut_short = True
                break
            html, trial = longer, after
            if loads == self.max_loads or monotonic() > deadline:
                self.is_cut_short = True
                break
        return html

    async def _try(self, html: str) -> Trial:
        return await self._take(html, try_list)

    async def _take(self, html: str, step: Callable[[Extraction], T]) -> T:
        page = self.page_of(replace(self.source, html=html, rendered=True))
        return await run_in(self._workers_loop, page.take(step))


def _has_new_article(before: str, after: str) -> bool:
    return len(set(read_headlines(after).h1)) > len(set(read_headlines(before).h1))
