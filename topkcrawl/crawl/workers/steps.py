"""The four steps as a worker runs them: plain values in, plain values out.

An answer depends on the source and the arguments alone. A page's DOM cannot travel, so it is
cached here between calls, and a worker that lacks it only takes longer.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from topkcrawl.crawl.paging.doubt import doubt_about
from topkcrawl.crawl.paging.trial import Trial
from topkcrawl.errors import NoList
from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.candidate_sets import CandidateSet
from topkcrawl.extraction.candidates import leads
from topkcrawl.extraction.choice import Choice
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.page.paging.pager import Paging
from topkcrawl.extraction.parsed import ParsedSource
from topkcrawl.extraction.ranking.ranker import Scored
from topkcrawl.extraction.steps import extract_content, rank_candidates, recognise_title
from topkcrawl.items import Candidate, RankedCandidate, Source, Title
from topkcrawl.records import RankedList

Score = tuple[int, float, float, float]  # a candidate's id, confidence, P-score and V-score


class ParsedPage:
    """Answers the crawl's questions about one page, which it reads only once."""

    def __init__(self, source: Source, options: Options) -> None:
        self._parsed, self._options = ParsedSource(source), options

    def paging(self) -> Paging:
        return self._parsed.paging

    def title(self) -> Title:
        return recognise_title(self._parsed, self._options).announcement.title_of_list(None)

    def candidates(self) -> list[Candidate]:
        return [_plain(id, candidate) for id, candidate in enumerate(self._found.candidates)]

    def ranking(self, kept: list[Candidate]) -> list[Score]:
        ranking = rank_candidates(self._found, [self._find(candidate) for candidate in kept])
        self._checked(ranking[0])
        ids = {candidate: id for id, candidate in enumerate(self._found.candidates)}
        return [(ids[s.candidate], s.confidence, s.p, s.v) for s in ranking]

    def content(self, best: RankedCandidate) -> RankedList:
        scored = Scored(self._find(best.candidate), best.confidence, best.p, best.v)
        return extract_content(self._checked(scored))

    def all_steps(self) -> RankedList:
        self._raise_refusal()
        assert self._attempt.record
        return self._attempt.record

    def require_list(self) -> None:
        """Raises NoList unless the page has a list, or a part of one."""
        rule = self._attempt.search and self._attempt.search.rule
        # Some of a rule's names may be on the list's later pages.
        if not (rule and rule.like) and self._attempt.reason != "incomplete":
            self._raise_refusal()

    def doubt(self) -> str | None:
        return doubt_about(self._attempt)

    def trial(self) -> Trial:
        return Trial.of(self._attempt)

    @cached_property
    def _attempt(self) -> Attempt:
        return Attempt.on(self._parsed, self._options)

    @property
    def _found(self) -> CandidateSet:
        if not self._attempt.found:
            self._raise_refusal()
        assert self._attempt.found
        return self._attempt.found

    def _raise_refusal(self) -> None:
        if refusal := self._attempt.refusal:
            raise NoList(refusal.reason, refusal.why)

    def _checked(self, best: Scored) -> Choice:
        """Validates the top candidate again if a user's stage has changed the ranking."""
        accepted = self._attempt.accepted
        if accepted and accepted.scored == best:
            return accepted
        return Choice(self._found, best).checked()

    def _find(self, candidate: Candidate) -> leads.Candidate:
        for found in self._found.candidates[candidate.id : candidate.id + 1]:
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


def _plain(id: int, found: leads.Candidate) -> Candidate:
    return Candidate(id, _names(found), tuple(sorted(found.origins)))


def _names(found: leads.Candidate) -> tuple[str, ...]:
    return tuple([lead.text for lead in found.leads])
