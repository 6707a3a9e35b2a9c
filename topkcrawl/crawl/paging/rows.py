"""Lets a list grow in the browser, by its "load more" control, by scrolling or by its tabs."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from time import monotonic

from topkcrawl.crawl.paging.turning import turn_pages
from topkcrawl.crawl.workers.extractor import Extractor
from topkcrawl.crawl.workers.steps import ParsedPage, Trial
from topkcrawl.extraction.page.headlines import read_headlines
from topkcrawl.extraction.page.paging.controls import Control
from topkcrawl.extraction.page.text import is_same_text
from topkcrawl.items import Source

MAX_SECONDS = 90
Ask = Callable[[Control | None], Awaitable[bool]]
Settle = Callable[[], Awaitable[str]]


@dataclass
class RowLoader:
    """Loads more rows on one open page. `result` then gives all that was read."""

    source: Source
    max_loads: int
    extractor: Extractor
    may_load_more: bool = True  # if not, only the rows that a virtual list has already are read
    is_cut_short: bool = False
    lacks_virtual_rows: bool = False
    _latest: Source | None = None
    _turned: Source | None = None

    def result(self, html: str) -> Source:
        """The rendered source, which says whether any rows are left unread."""
        source = self._turned or self.source_with(html)
        source.has_unread_rest |= self.is_cut_short or self.lacks_virtual_rows
        return source

    def source_with(self, html: str) -> Source:
        """The rendered source. The same HTML gives the same object, which a worker has parsed."""
        if not self._latest or self._latest.html != html:
            self._latest = replace(self.source, html=html, rendered=True)
        return self._latest

    async def grow(self, html: str, ask: Ask, settle: Settle) -> str:
        """Lengthens the list, and turns its pages. Returns the first page as it last grew."""

        async def press(control: Control) -> str:
            return await settle() if await ask(control) else ""

        self._turned = None  # of an attempt in which the browser failed
        if not self.may_load_more or self.lacks_virtual_rows:
            return html
        deadline = monotonic() + MAX_SECONDS
        first = self.source_with(await self._lengthen(html, ask, settle, deadline))
        ahead = (await self.extractor.run(ParsedPage.paging, first)).next
        if ahead and not ahead.url:
            self._turned = await turn_pages(
                first, press, self.extractor, max_pages=self.max_loads, deadline=deadline
            )
        return first.html

    async def _lengthen(self, html: str, ask: Ask, settle: Settle, deadline: float) -> str:
        """Asks for more rows until the list stops growing."""
        trial: Trial | None = None
        for loads in range(1, self.max_loads + 1):
            paging = await self.extractor.run(ParsedPage.paging, self.source_with(html))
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
            trial, after = (
                trial or await self._try(html),
                await self._try(longer),
            )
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
        return await self.extractor.run(ParsedPage.trial, self.source_with(html))


def _has_new_article(before: str, after: str) -> bool:
    return len(set(read_headlines(after).h1)) > len(set(read_headlines(before).h1))
