"""The four steps as a worker runs them: plain values in, plain values out.

An answer depends on the source and the arguments alone. A page's DOM cannot travel, so it is
cached here between calls, and a worker that lacks it only takes longer.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from topkcrawl.candidates import leads
from topkcrawl.extraction import Extraction, NoList, Options, read_announcement
from topkcrawl.items import Candidate, RankedCandidate
from topkcrawl.page.headlines import Headlines, read_headlines
from topkcrawl.page.source import Source
from topkcrawl.paging.doubt import doubt_about
from topkcrawl.paging.pager import Paging
from topkcrawl.paging.trial import Trial
from topkcrawl.ranking.ranker import Scored
from topkcrawl.records import RankedList
from topkcrawl.title import Announcement, Title
from topkcrawl.trained import load_models

Score = tuple[int, float, float, float]  # a candidate's id, confidence, P-score and V-score


class ParsedPage:
    def __init__(self, source: Source, options: Options) -> None:
        self._extraction = Extraction(source, options)
        self._accepted: Scored | None = None
        self._refusal: tuple[str, str] | None = None

    def paging(self) -> Paging:
        return self._extraction.paging

    def title(self) -> Title:
        return self._titled.likeliest_title()

    def candidates(self) -> list[Candidate]:
        return [_plain(id, found) for id, found in enumerate(self._picked)]

    def ranking(self, candidates: list[Candidate]) -> list[Score]:
        self._rank([self._find(candidate) for candidate in candidates])
        ids = {found: id for id, found in enumerate(self._picked)}
        return [(ids[s.candidate], s.confidence, s.p, s.v) for s in self._extraction.ranking]

    def content(self, best: RankedCandidate) -> RankedList:
        found = self._find(best.candidate)
        self._accept([Scored(found, best.confidence, best.p, best.v)])
        return self._extraction.extract_content()

    def all_steps(self) -> RankedList:
        self._rank(self._picked)
        return self._extraction.extract_content()

    def require_list(self) -> None:
        """A part of one will do."""
        if self._extraction.rule and self._extraction.rule.like:
            return  # some of the names may be on its later pages
        try:
            self._rank(self._picked)
        except NoList as no_list:
            if no_list.reason != "incomplete":
                raise

    def doubt(self) -> str | None:
        try:
            self._rank(self._picked)
        except NoList:
            return doubt_about(self._extraction, is_accepted=False)
        return doubt_about(self._extraction, is_accepted=True)

    def trial(self) -> Trial:
        k, is_accepted = None, False
        with suppress(NoList):
            k = next(iter(self._titled.announcement.counts), None)
            self._rank(self._picked)
            is_accepted = True
        return Trial.of(self._extraction, k, is_accepted=is_accepted)

    @cached_property
    def _titled(self) -> Extraction:
        extraction = self._extraction
        if extraction.rule:
            extraction.recognise_title()
            return extraction
        headlines = read_headlines(extraction.source.html)
        extraction.announcement = _announcement(headlines, extraction.options.models)
        extraction.title = extraction.announcement.title_for(None)
        return extraction

    @cached_property
    def _picked(self) -> list[leads.Candidate]:
        """A refusal is kept too, or each call would read the page again."""
        if self._refusal:
            raise NoList(*self._refusal)
        try:
            self._titled.pick_candidates()
        except NoList as no_list:
            self._refusal = no_list.reason, no_list.why
            raise
        return self._extraction.candidates

    @cached_property
    def _ranking_of_all(self) -> list[Scored]:
        return self._extraction.score(self._picked)

    def _rank(self, kept: list[leads.Candidate]) -> None:
        self._accept(self._ranking_of_all if kept == self._picked else self._extraction.score(kept))

    def _accept(self, ranking: list[Scored]) -> None:
        """Checks a best that is new, as it is where a stage has removed the one before."""
        self._extraction.ranking = ranking
        if ranking[0] != self._accepted:
            self._accepted = None
            self._extraction.check_best()
            self._accepted = ranking[0]

    def _find(self, candidate: Candidate) -> leads.Candidate:
        for found in self._picked[candidate.id : candidate.id + 1]:
            if _names(found) == candidate.names:
                return found
        raise ValueError("a stage may remove candidates, but not change them or their source")


_pages: dict[int, ParsedPage] = {}


def run(
    key: int, page: tuple[Source, Options] | None, step: Callable[..., Any], *arguments: Any
) -> Any:
    """`page` is left out where this worker was sent it before."""
    if page:
        _pages[key] = ParsedPage(*page)
    return step(_pages[key], *arguments)


def forget(key: int) -> None:
    _pages.pop(key, None)


@lru_cache(maxsize=128)  # a list keeps its headlines as it gains pages or rows
def _announcement(headlines: Headlines, models: Path | None) -> Announcement:
    return read_announcement(headlines, load_models(models).title)


def _plain(id: int, found: leads.Candidate) -> Candidate:
    return Candidate(id, _names(found), tuple(sorted(found.origins)))


def _names(found: leads.Candidate) -> tuple[str, ...]:
    return tuple([lead.text for lead in found.leads])
