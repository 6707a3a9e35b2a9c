"""Decides which of a list's fetched pages to render, and hands them to the paginator."""

from collections.abc import Awaitable
from typing import Protocol

from topkcrawl.crawl.paging.paginator import Paginator
from topkcrawl.crawl.paging.partial import PartialList
from topkcrawl.crawl.workers.steps import ParsedPage
from topkcrawl.errors import NoList
from topkcrawl.extraction.gate import pass_gate
from topkcrawl.extraction.page.frames import has_own_frame
from topkcrawl.extraction.page.numbering import has_rank_column
from topkcrawl.extraction.page.text import is_shell
from topkcrawl.extraction.title import Announcement
from topkcrawl.items import Source
from topkcrawl.sources.documents import FetchedPage

# The bots' mode. They render empty shells as they fetch them, and never load more rows.
LIKELY_LISTS_ONLY = "likely_lists_only"
# With a lower chance a page seldom holds a list. It is still read, but not rendered.
WORTH_RENDERING = 0.3


class Render(Protocol):
    def __call__(self, page: FetchedPage, /, *, load_more: bool) -> Awaitable[None]:
        """Replaces `page.source` with what the browser shows, if the page can be rendered."""


class ListReader:
    """The spider and the bots share it, so it fetches nothing. Each method may raise NoList."""

    def __init__(self, paginator: Paginator, mode: str, render: Render) -> None:
        """`mode` is a value of TOPK_RENDER, or LIKELY_LISTS_ONLY."""
        self.paginator, self.extractor = paginator, paginator.extractor
        self.mode, self.render = mode, render

    async def begin(self, page: FetchedPage, *, is_named: bool = False) -> PartialList | Source:
        """Reads a page that no list has asked for. `is_named` says that the user gave its URL.

        Returns a partial list whose `url` is to be fetched, or the source of the whole list.
        """
        self.paginator.refuse_if_read(page.source.url)
        announcement = pass_gate(page.source, self.extractor.options, is_named=is_named)
        if self._may_render(page) and await self._needs_browser(page.source, announcement):
            await self.render(page, load_more=_may_grow(page.source.html, announcement))
            # Scripts may have changed the headlines.
            found = pass_gate(page.source, self.extractor.options, is_named=is_named)
            announcement = found if found and found.is_titled else announcement or found
        if not announcement:
            raise NoList("no_list_title")
        # An archive of news has later pages too, so these are fetched only for a ranking.
        if not announcement.is_titled:
            await self.extractor.run(ParsedPage.require_list, page.source)
        return await self.paginator.begin(page.source, announcement)

    async def continues(self, partial: PartialList, page: FetchedPage) -> bool:
        """Whether the page that a list asked for is one of its own. It is rendered if need be."""
        belongs = self.paginator.belongs(partial, page.source)
        if self.mode == LIKELY_LISTS_ONLY:
            needs_browser = partial.source.rendered
        else:  # layout counts only where all of a list's pages have it
            is_useful = belongs and (self.mode != "unsure" or partial.source.rendered)
            needs_browser = is_useful or is_shell(page.source.html)
        if not (needs_browser and self._may_render(page)):
            return belongs
        await self.render(page, load_more=False)
        return self.paginator.belongs(partial, page.source)

    def _may_render(self, page: FetchedPage) -> bool:
        return self.mode != "never" and not page.source.rendered

    async def _needs_browser(self, source: Source, announcement: Announcement | None) -> bool:
        if self.mode == LIKELY_LISTS_ONLY:
            return bool(announcement and announcement.is_likely)
        html = source.html
        may_help = self.mode == "always" or _may_grow(html, announcement)
        if announcement and not may_help:
            is_worth_it = announcement.chance >= WORTH_RENDERING
            may_help = is_worth_it or is_shell(html) or has_own_frame(html, source.url)
        if not may_help or self.mode == "always" or is_shell(html):
            return may_help
        # The worker keeps its attempt, so a page that needs no browser is not read twice.
        if self.mode == "unsure":
            return await self.extractor.run(ParsedPage.doubt, source) is not None
        is_titled = announcement is not None and announcement.is_titled
        return is_titled or not await self.extractor.run(ParsedPage.is_hopeless, source)


def _may_grow(html: str, announcement: Announcement | None) -> bool:
    """Whether the page is worth pressing "load more" on, or scrolling."""
    if announcement and (announcement.is_likely or announcement.is_titled):
        return announcement.is_likely
    return is_shell(html) or (announcement is not None and has_rank_column(html))
