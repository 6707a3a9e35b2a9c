"""Runs the four steps in a worker, on plain values that can be sent to it.

An answer depends on the source and the arguments alone. A page's DOM cannot be sent, so it is
cached here between calls, and a worker that lacks it only takes longer.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from topkcrawl.crawl.paging.doubt import doubt_about, is_hopeless
from topkcrawl.errors import NoList
from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.candidate_sets import CandidateSet
from topkcrawl.extraction.candidates import leads
from topkcrawl.extraction.candidates.table_order import ranks_in_table
from topkcrawl.extraction.choice import Choice
from topkcrawl.extraction.models.trained import load_models
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.page.paging.controls import Control
from topkcrawl.extraction.page.paging.pager import Paging
from topkcrawl.extraction.parsed import ParsedSource
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.extraction.ranking.order import order_of
from topkcrawl.extraction.steps import (
    choose_lists,
    extract_content,
    extract_lists,
    rank_candidates,
    recognise_title,
)
from topkcrawl.items import Candidate, RankedCandidate, Source, Title
from topkcrawl.records import RankedList
from topkcrawl.text import plain_words

T = TypeVar("T")
INCOMPLETE = "incomplete"  # the reason of NoList for a part of a list


class Trial(NamedTuple):
    """A trial extraction, which tells the crawl whether a list is worth reading further."""

    names: list[str]  # of the best candidate, however unlikely
    k: int | None
    is_whole: bool  # it has the stated count, and no other announced list is missing


class View(NamedTuple):
    """The likeliest list on a page whose pager is turned by script."""

    names: list[str]
    shown: list[str]  # those that are not hidden
    ranks: list[int]  # those that the page prints for the shown ones
    k: int | None
    next_control: Control | None


class ParsedPage:
    """Answers the crawl's questions about one page, which it reads only once."""

    def __init__(self, source: Source, options: Options) -> None:
        self._parsed, self._options = ParsedSource(source), options

    def paging(self) -> Paging:
        return self._parsed.paging

    def title(self) -> Title:
        return recognise_title(self._parsed, self._options).announcement.title_of_list(None)

    def candidates(self) -> list[Candidate]:
        return [
            Candidate(id, _names(found), tuple(sorted(found.origins)))
            for id, found in enumerate(self._found.candidates)
        ]

    def ranking(self, candidates: list[Candidate]) -> list[RankedCandidate]:
        """Ranks the candidates that the user's stages have kept, whatever their order."""
        kept = {self._find(each): each for each in sorted(candidates, key=lambda each: each.id)}
        ranking = rank_candidates(self._found, list(kept))
        Choice(self._found, ranking[0]).checked()
        return [RankedCandidate(kept[s.candidate], s.confidence, s.p, s.v) for s in ranking]

    def content(self, ranking: list[RankedCandidate]) -> list[RankedList]:
        """The records of the page's lists, the main one first."""
        own = {each.candidate: each for each in self._attempt.ranking}
        scored = [
            own[self._find(each.candidate)]._replace(confidence=each.confidence, p=each.p, v=each.v)
            for each in ranking
        ]
        return list(map(extract_content, choose_lists(self._found, scored)))

    def require_list(self) -> None:
        """Raises NoList unless the page has a list, or a part of one."""
        rule = self._attempt.search and self._attempt.search.rule
        # Some of a rule's names may be on the list's later pages.
        if not (rule and rule.like) and self._attempt.reason != INCOMPLETE:
            self._raise_refusal()

    def doubt(self) -> str | None:
        return doubt_about(self._attempt)

    def is_hopeless(self) -> bool:
        return is_hopeless(self._attempt)

    def trial(self) -> Trial:
        attempt = self._attempt
        best = [lead for scored in attempt.ranking[:1] for lead in scored.candidate.leads]
        # Beside a single slide, a sidebar of k links may pass for the list.
        if all(lead.line.region and lead.line.lead.link for lead in best):
            best = []
        is_whole = attempt.accepted is not None and attempt.accepted.title.k == len(best)
        is_whole = is_whole and not (_lacks_a_list(attempt) or _still_counts_down(attempt))
        if embedded := attempt.found and attempt.found.embedded:
            best = embedded.shown  # since the data stays the same as the page shows more rows
        k = next(iter(attempt.search.announcement.counts), None) if attempt.search else None
        return Trial([lead.text for lead in best], k, is_whole)

    def view(self, turn: int) -> View:
        """`turn` counts the pages that the browser has shown, this one included."""
        attempt, trial = self._attempt, self.trial()
        if not (attempt.found and trial.names):
            return View(trial.names, trial.names, [], trial.k, None)
        best, embedded = attempt.ranking[0].candidate, attempt.found.embedded
        items = embedded.shown if embedded else best.leads
        numbers = (not embedded and ranks_in_table(best)) or [lead.number for lead in items]
        shown = [pair for pair in zip(items, numbers, strict=True) if pair[0].line.block.visible]
        ahead = self._parsed.pager.read([lead.line.block.element for lead in items], turn).next
        return View(
            trial.names,
            [lead.text for lead, _ in shown],
            [number for _, number in shown if number],
            trial.k,
            ahead.control if ahead else None,
        )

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

    def _find(self, candidate: Candidate) -> leads.Candidate:
        for found in self._found.candidates[candidate.id : candidate.id + 1]:
            if _names(found) == candidate.names:
                return found
        raise ValueError("a stage may remove candidates, but not change them or their source")


class PageNotHeld(Exception):
    """This worker was never sent the page, so the caller must send it."""


_pages: dict[int, ParsedPage] = {}


def run(key: int, page: tuple[Source, Options] | None, step: Callable[..., T], arguments: Any) -> T:
    """Calls a method of the page with this key. `page` is None if it was sent before."""
    if page:
        _pages[key] = ParsedPage(*page)
    if key not in _pages:
        raise PageNotHeld
    return step(_pages[key], *arguments)


def forget(key: int) -> None:
    _pages.pop(key, None)


def warm_up(options: Options) -> None:
    load_models(options.models)


def lists_for_store(source: Source, options: Options) -> list[tuple[dict[str, Any], Provenance]]:
    """The page's records, each with its provenance. Raises NoList.

    A part of a list is returned too, marked as withheld, since a stored list may have shrunk to it.
    """
    try:
        lists, is_part = extract_lists(source, options), False
    except NoList as no_list:
        if no_list.reason != INCOMPLETE:
            raise
        lists, is_part = extract_lists(source, replace(options, partial=True)), True
    records = [ranked.to_dict() for ranked in lists]
    provenance = Provenance.of(source, options, is_withheld=is_part, others=records[1:])
    return [(record, provenance) for record in records]


def _lacks_a_list(attempt: Attempt) -> bool:
    """Whether the title counts more lists than were found, as "5 Best and 5 Worst" may."""
    assert attempt.accepted and attempt.search
    counts = set(map(str, attempt.search.announcement.counts))
    stated = sum(word in counts for word in plain_words(attempt.accepted.title.text))
    return stated > 1 and stated > len(attempt.choices)


def _still_counts_down(attempt: Attempt) -> bool:
    """Whether it has yet to reach 1, as a countdown may that outgrew its title."""
    assert attempt.accepted
    return (
        order_of(attempt.accepted.scored.candidate) == "desc" and attempt.accepted.lacks_its_top()
    )


def _names(found: leads.Candidate) -> tuple[str, ...]:
    return tuple([lead.text for lead in found.leads])
