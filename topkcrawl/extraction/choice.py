"""A candidate that is taken for the page's list, and whether it is good enough and whole."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from topkcrawl.errors import NoList
from topkcrawl.extraction.candidate_sets import CandidateSet
from topkcrawl.extraction.models.trained import load_models
from topkcrawl.extraction.page.obstacles import ends_at_paywall, is_behind_gate
from topkcrawl.extraction.page.paging.counters import counts_more
from topkcrawl.extraction.page.paging.pager import is_partly_read
from topkcrawl.extraction.page.paging.spans import spans_pages
from topkcrawl.extraction.page.virtual import lacks_rows
from topkcrawl.extraction.ranking.order import MIN_SHARE_OF_COUNT, lacks_its_top
from topkcrawl.extraction.ranking.positions import declared_part
from topkcrawl.extraction.ranking.ranker import Scored
from topkcrawl.items import Title
from topkcrawl.text import plain_words


@dataclass(frozen=True, eq=False)
class Choice:
    found: CandidateSet
    scored: Scored
    id: str | None = None  # of a list other than the page's main one

    @property
    def is_main(self) -> bool:
        return self.id is None

    @cached_property
    def title(self) -> Title:
        """The page's title, with the count that this list matches and what its heading adds."""
        search, size = self.found.search, len(self.scored.candidate.leads)
        if not (section := self.scored.section):
            return search.announcement.title_of_list(size)
        model = load_models(search.options.models).title
        title = search.announcement.title_of_section(section, size, model)
        if not self.is_main:
            return title
        page = search.announcement.title_of_list(size)
        own, whole = (set(plain_words(each.concept or "")) for each in (title, page))
        # The title counts this list, so its heading can narrow the concept but not reword it.
        if page.k == size and not (own <= whole or whole <= own):
            title = replace(title, concept=page.concept)
        return replace(title, k=title.k or page.k)

    def checked(self) -> Self:
        """Raises NoList if the list is too doubtful, lies behind a wall, or is only a part."""
        search, best = self.found.search, self.scored
        is_plain = search.options.ranker == "plain"
        least = search.options.min_confidence
        if not (best.confidence > 0 if is_plain else best.confidence >= least):
            raise NoList("low_confidence" if search.announcement.is_titled else "no_list_title")
        if search.rule and best.candidate is self.found.taught:
            return self
        lines_above = self.found.survey.page.lines[: best.candidate.leads[0].line.index]
        if is_behind_gate(lines_above, self.title.text):
            raise NoList("wall")
        if not search.options.partial and self.is_part():
            raise NoList("incomplete")
        return self

    def is_part(self) -> bool:
        """Whether it lacks its top or much of its count, and so would pass for what it is not."""
        size, k = len(self.scored.candidate.leads), self.title.k
        if k is not None and size < k and (size < MIN_SHARE_OF_COUNT * k or self.goes_on()):
            return True
        return k != size and self.lacks_its_top()

    def is_complete(self) -> bool:
        """Whether it holds every item of the ranking."""
        if self.title.k == len(self.scored.candidate.leads):
            # Each page of a directory may be called "Top 10".
            return not (self.lacks_its_top() and self.goes_on())
        return not (self.is_part() or self.goes_on())

    def lacks_its_top(self) -> bool:
        return lacks_its_top(self.scored.candidate, self.found.survey.page)

    def goes_on(self) -> bool:
        """Whether the page shows that there are more items than were read."""
        candidate, page = self.scored.candidate, self.found.survey.page
        parsed, source = self.found.search.parsed, self.found.search.parsed.source
        lines = [lead.line for lead in candidate.leads]
        if source.continuations and not spans_pages(lines):
            return True  # the other pages were fetched, but their items were not recognised
        if ends_at_paywall(page.lines[lines[-1].index + 1 :]):
            return True
        if declared_part(candidate, page):
            return True
        if counts_more(page.lines, lines, 1 + len(source.continuations)):
            return True
        elements = [line.block.element for line in lines]
        if not source.rendered and lacks_rows(elements):
            return True
        if (embedded := self.found.embedded) and (
            embedded.data.has_more or (self.title.k is None and parsed.paging.load_more)
        ):
            return True
        return is_partly_read(source, parsed.pager, elements)
