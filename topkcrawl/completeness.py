"""Whether the chosen candidate is the whole list, or a part of one."""

from collections.abc import Callable

from topkcrawl.candidates.leads import Candidate
from topkcrawl.page.model import Page
from topkcrawl.page.obstacles import ends_at_paywall
from topkcrawl.page.source import Source
from topkcrawl.page.virtual import lacks_rows
from topkcrawl.paging.counters import counts_more
from topkcrawl.paging.pager import Pager, is_partly_read
from topkcrawl.paging.spans import spans_pages
from topkcrawl.ranking.order import MIN_SHARE_OF_COUNT, lacks_its_top
from topkcrawl.ranking.positions import declared_part


class Completeness:
    def __init__(
        self,
        candidate: Candidate,
        k: int | None,
        page: Page,
        source: Source,
        pager: Callable[[], Pager],
    ) -> None:
        """`pager` is called only where the count leaves a doubt, since it reads all links."""
        self.candidate, self.k = candidate, k
        self.page, self.source, self.pager = page, source, pager

    def is_part(self) -> bool:
        """A part would pass for something that it is not, so it is written only on request."""
        size, k = len(self.candidate.leads), self.k
        if k is not None and size < k and (size < MIN_SHARE_OF_COUNT * k or self.goes_on()):
            return True
        return k != size and lacks_its_top(self.candidate, self.page)

    def is_complete(self) -> bool:
        if self.k == len(self.candidate.leads):
            # Each page of a directory may be called "Top 10".
            return not (lacks_its_top(self.candidate, self.page) and self.goes_on())
        return not (self.is_part() or self.goes_on())

    def goes_on(self) -> bool:
        """Whether the pages show a sign of more items, such as a pager or a paywall."""
        lines = [lead.line for lead in self.candidate.leads]
        if self.source.continuations and not spans_pages(lines):
            return True  # the other pages were fetched, but their items were not recognised
        if ends_at_paywall(self.page.lines[lines[-1].index + 1 :]):
            return True
        if declared_part(self.candidate, self.page):
            return True
        if counts_more(self.page.lines, lines, 1 + len(self.source.continuations)):
            return True
        elements = [line.block.element for line in lines]
        if not self.source.rendered and lacks_rows(elements):
            return True
        return is_partly_read(self.source, self.pager(), elements)
