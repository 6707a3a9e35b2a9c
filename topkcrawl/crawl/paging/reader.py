"""Decides what a fetched page needs next, until its list is whole enough for the pipelines."""

from topkcrawl.crawl.paging.needs import Browser, FetchedPage, MoreRows, Need, NextPage
from topkcrawl.crawl.paging.paginator import Paginator
from topkcrawl.crawl.paging.partial import PartialList
from topkcrawl.crawl.paging.titles import is_worth_rendering
from topkcrawl.errors import NoList
from topkcrawl.extraction.gate import pass_gate
from topkcrawl.extraction.page.frames import has_own_frame
from topkcrawl.extraction.page.rank_column import has_rank_column
from topkcrawl.extraction.page.text import is_shell
from topkcrawl.items import PageItem, Source

# For the bots, which render shells as they fetch them: only sure lists, and no more rows.
SPARING = "sparing"


class ListReader:
    """Each method raises NoList for a page that is to be skipped."""

    def __init__(self, paginator: Paginator, render: str) -> None:
        """`render` is a value of TOPK_RENDER, or SPARING."""
        self.paginator, self.render = paginator, render

    async def read(self, page: FetchedPage) -> Need | PageItem:
        if page.partial:
            return await self._read_later(page, page.partial)
        return await self._read_first(page)

    async def after_browser(self, need: Browser, rendered: Source | None) -> Need | PageItem:
        """`rendered` is None where the plain HTML has to do."""
        need.page.source, need.page.was_offered_browser = rendered or need.page.source, True
        return await self.read(need.page)

    async def without_page(self, partial: PartialList) -> NextPage | PageItem:
        """The page that the list asked for could not be had."""
        return _need_of(await self.paginator.end_at_gap(partial, was_fetched=False))

    async def _read_first(self, page: FetchedPage) -> Need | PageItem:
        if not page.was_offered_browser:
            self.paginator.refuse_if_read(page.source.url)
        # The gate: most pages go no further than their headlines. Scripts may have changed those.
        found = pass_gate(page.source, self.paginator.extractor.options, is_named=page.is_named)
        if found and (found.is_titled or not page.announcement):
            page.announcement = found
        need = self._browser_for_first(page) if self._may_render(page) else None
        if need and (self.render != "unsure" or await self._is_in_doubt(page)):
            return need
        if not page.announcement:
            raise NoList("no_list_title")
        # An archive of news has later pages too, so these are fetched only for a ranking.
        if not page.announcement.is_titled:
            await self.paginator.extractor.require_list(page.source)
        return _need_of(await self.paginator.begin(page.source, page.announcement))

    async def _read_later(self, page: FetchedPage, partial: PartialList) -> Need | PageItem:
        page.is_continuation = self.paginator.belongs(partial, page.source)
        if self._may_render(page) and (need := self._browser_for_later(page, partial)):
            return need
        if not page.is_continuation:
            return _need_of(await self.paginator.end_at_gap(partial, was_fetched=True))
        return _need_of(await self.paginator.add_page(partial, page.source))

    def _may_render(self, page: FetchedPage) -> bool:
        return self.render != "never" and not (page.was_offered_browser or page.source.rendered)

    async def _is_in_doubt(self, page: FetchedPage) -> bool:
        """The worker keeps this reading, so a page that needs no browser is not read twice."""
        return is_shell(page.source.html) or await self.paginator.extractor.is_in_doubt(page.source)

    def _browser_for_first(self, page: FetchedPage) -> Browser | None:
        announcement, html = page.announcement, page.source.html
        is_sure = announcement is not None and announcement.is_likely
        if self.render == SPARING:
            return Browser(page) if is_sure else None
        is_titled = announcement is not None and announcement.is_titled
        if is_sure or (not is_titled and is_shell(html)):
            return MoreRows(page)
        if announcement and not is_titled and has_rank_column(html):
            return MoreRows(page)
        if self.render == "always" or is_worth_rendering(announcement):
            return Browser(page)
        is_elsewhere = announcement and (is_shell(html) or has_own_frame(html, page.source.url))
        return Browser(page) if is_elsewhere else None

    def _browser_for_later(self, page: FetchedPage, partial: PartialList) -> Browser | None:
        if self.render == SPARING:
            return Browser(page) if partial.source.rendered else None
        # Layout counts only where all of a list's pages have it.
        is_useful = page.is_continuation and (self.render != "unsure" or partial.source.rendered)
        return Browser(page) if is_useful or is_shell(page.source.html) else None


def _need_of(step: PartialList | Source) -> NextPage | PageItem:
    return NextPage(step) if isinstance(step, PartialList) else PageItem(step)
