"""How far the first three steps got on a page, for callers that want more than the record."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from topkcrawl.errors import NoList
from topkcrawl.extraction.candidate_sets import CandidateSet, Search
from topkcrawl.extraction.choice import Choice
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.parsed import ParsedSource
from topkcrawl.extraction.ranking.ranker import Scored
from topkcrawl.extraction.steps import (
    choose_lists,
    extract_content,
    pick_candidates,
    rank_candidates,
    recognise_title,
)
from topkcrawl.items import Source
from topkcrawl.records import RankedList


@dataclass(frozen=True, eq=False)
class Attempt:
    """The result of each step that succeeded, and the refusal of the one that did not."""

    source: Source
    options: Options
    search: Search | None
    found: CandidateSet | None
    ranking: tuple[Scored, ...]
    best: Choice | None  # whether or not it was accepted
    refusal: NoList | None

    @classmethod
    def on(cls, page: Source | ParsedSource, options: Options) -> Self:
        parsed = ParsedSource(page) if isinstance(page, Source) else page
        search = found = best = refusal = None
        ranking: tuple[Scored, ...] = ()
        try:
            search = recognise_title(parsed, options)
            found = pick_candidates(search)
            ranking = rank_candidates(found)
            best = Choice(found, ranking[0])
            best.checked()
        except NoList as no_list:
            refusal = NoList(no_list.reason, no_list.why)  # a traceback would make a cycle
        return cls(parsed.source, options, search, found, ranking, best, refusal)

    @property
    def reason(self) -> str | None:
        """Why the page gives no list, as a crawl counts it."""
        return self.refusal.reason if self.refusal else None

    @property
    def accepted(self) -> Choice | None:
        return None if self.refusal else self.best

    @cached_property
    def record(self) -> RankedList | None:
        return extract_content(self.accepted) if self.accepted else None

    @cached_property
    def choices(self) -> tuple[Choice, ...]:
        """The accepted lists, the main one first."""
        return choose_lists(self.accepted.found, self.ranking) if self.accepted else ()

    @cached_property
    def other_records(self) -> list[RankedList]:
        """The page's lists after the main one."""
        return list(map(extract_content, self.choices[1:]))
