"""Carries one page through the four steps. The crawl, the command and extract() all use this."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from topkcrawl.candidates.leads import Candidate
from topkcrawl.candidates.picker import Survey, pick_candidates, survey_page
from topkcrawl.completeness import Completeness
from topkcrawl.content.table import build_table
from topkcrawl.embedded_list import EmbeddedList, find_embedded_list
from topkcrawl.knowledge import Instances, Knowledge
from topkcrawl.page.document import Document, read_document
from topkcrawl.page.headlines import Headlines, read_headlines
from topkcrawl.page.limits import PageTooLarge
from topkcrawl.page.model import Page
from topkcrawl.page.obstacles import is_behind_gate, obstacle_in, own_headlines
from topkcrawl.page.parse import parse_page
from topkcrawl.page.source import Source
from topkcrawl.paging.pager import Pager, Paging
from topkcrawl.paging.repeats import joined_documents
from topkcrawl.paging.spans import single_page_shares
from topkcrawl.ranking.features import describe
from topkcrawl.ranking.order import SURE_COUNT, order_of
from topkcrawl.ranking.ranker import Scored, rank_learned, rank_plain
from topkcrawl.records import RankedList, list_id
from topkcrawl.rules.known import known_list
from topkcrawl.rules.like import list_like
from topkcrawl.rules.names import Unmatched
from topkcrawl.rules.rule import Rule, rule_for
from topkcrawl.rules.selection import list_by_rule
from topkcrawl.title import Announcement, Title, TitleModel, read_title, recognise, untitled
from topkcrawl.trained import Models, load_models

DEFAULT_MIN_CONFIDENCE = 0.5
KNOWN_CONFIDENCE = 0.9
RANKERS = ("learned", "plain")


class NoList(Exception):
    """The page gives no list. `reason` is the name under which that is counted."""

    def __init__(self, reason: str, why: str = "") -> None:
        super().__init__(reason)
        self.reason, self.why = reason, why


@contextmanager
def without_collector() -> Iterator[None]:
    """A page makes many objects and no cycles, so looking for cycles would only cost time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass(frozen=True)
class Options:
    min_confidence: float = DEFAULT_MIN_CONFIDENCE
    ranker: str = "learned"
    knowledge: Path | None = None  # a CSV file of (concept, instance) pairs
    models: Path | None = None  # a folder that `topkcrawl train` wrote
    partial: bool = False  # whether a part of a list is given, as not complete
    rules: tuple[Rule, ...] = ()


def read_announcement(headlines: Headlines, model: TitleModel) -> Announcement:
    announcement = recognise(headlines, model) or untitled(headlines, model)
    # "The 10 best 404 pages" is no error page.
    telling = (text for text in own_headlines(headlines) if obstacle_in([text]))
    if any(not read_title(text).announces_list for text in telling):
        raise NoList("error_page" if announcement.is_titled else "no_list_title")
    return announcement


@dataclass(eq=False, repr=False)
class Extraction:
    """Each step fills in the fields that the next one reads, or raises NoList."""

    source: Source
    options: Options = field(default_factory=Options)
    models: Models | None = None  # in place of the folder that the options name

    announcement: Announcement = field(init=False)
    survey: Survey = field(init=False)
    candidates: list[Candidate] = field(init=False, default_factory=list)
    ranking: list[Scored] = field(init=False, default_factory=list)
    title: Title = field(init=False)
    # The candidate that the user's rule or pairs point out. The ranker cannot overrule it.
    taught: Candidate | None = field(init=False, default=None)
    embedded: EmbeddedList | None = field(init=False, default=None)  # if the list is read from that
    _scores: list[Scored] = field(init=False, default_factory=list)  # the latest

    def __repr__(self) -> str:
        return f"<Extraction {self.source.url}>"

    @cached_property
    def document(self) -> Document:
        return read_document(self.source.html, self.source.url)

    @cached_property
    def rule(self) -> Rule | None:
        return rule_for(self.source.url, self.options.rules)

    @cached_property
    def pager(self) -> Pager:
        return Pager(self.document)

    @cached_property
    def paging(self) -> Paging:
        """For the crawl, which asks before the steps whether the list has other pages."""
        return self.pager.read()

    @without_collector()
    def run(self) -> RankedList:
        self.recognise_title()
        self.pick_candidates()
        self.rank_candidates()
        return self.extract_content()

    def recognise_title(self) -> None:
        headlines = read_headlines(self.source.html)
        model = self._models().title
        if not self.rule:
            self.announcement = read_announcement(headlines, model)
        elif self.rule.no_list:
            raise NoList("ruled_out")
        else:
            self.announcement = recognise(headlines, model) or untitled(headlines, model)
        self.title = self.announcement.title_for(None)

    def pick_candidates(self) -> None:
        instances = self._own_instances()
        # With the user's word for it, any page is searched as one that announces a list.
        announcement = self.announcement
        if self.rule or instances:
            announcement = announcement.as_titled()
        try:
            documents = (
                joined_documents(self.source) if self.source.continuations else [self.document]
            )
            page = parse_page(self.source, *documents)
            if page.lines:
                self.survey = survey_page(page, announcement)
        except PageTooLarge as refusal:
            raise NoList(refusal.reason) from refusal
        if page.lines:
            self.candidates = pick_candidates(self.survey, self._models().members)
        shown = (self.survey, self.candidates, self.source) if page.lines else None
        if self.source.continuations:
            self._drop_shares_of_pages()
        else:
            self._look_in_embedded_data(page)
        if self.rule:
            self._follow_rule(self.rule, shown)
        elif instances and page.lines:
            self._follow_knowledge(instances)
        if not self.candidates:
            raise self._refusal("no_candidates")

    def rank_candidates(self) -> None:
        self.ranking = self.score(self.candidates)
        self.check_best()

    def score(self, candidates: list[Candidate]) -> list[Scored]:
        ranking = self._rank(candidates)
        sure = 1.0 if self.rule else KNOWN_CONFIDENCE
        taught = [s for s in ranking if s.candidate is self.taught]
        first = [s._replace(confidence=max(s.confidence, sure)) for s in taught]
        return first + [s for s in ranking if s.candidate is not self.taught]

    def _rank(self, candidates: list[Candidate]) -> list[Scored]:
        if {scored.candidate for scored in self._scores} != set(candidates):
            self._scores = self._score(candidates) if candidates else []
        return list(self._scores)

    def _score(self, candidates: list[Candidate]) -> list[Scored]:
        concept = self.announcement.title_for(None).concept
        instances = Knowledge.load(self.options.knowledge).instances(concept or "")
        wanted = self._models().ranker.names
        features = describe(candidates, self.survey, self.announcement, instances, wanted)
        if self.options.ranker == "plain":
            return rank_plain(candidates, features)
        return rank_learned(candidates, features, self._models().ranker)

    def check_best(self) -> None:
        """Raises NoList unless the first of the ranking is the list. Settles the title's count."""
        confidence = self.ranking[0].confidence
        is_plain = self.options.ranker == "plain"
        if not (confidence > 0 if is_plain else confidence >= self.options.min_confidence):
            raise self._refusal("low_confidence")
        best = self.ranking[0].candidate
        self.title = self.announcement.title_for(self._stated_count(len(best.leads)))
        if self.rule and best is self.taught:
            return
        if is_behind_gate(
            self.survey.traits.page.lines[: best.leads[0].line.index], self.title.text
        ):
            raise NoList("wall")
        if not self.options.partial and self._completeness().is_part():
            raise NoList("incomplete")

    def extract_content(self) -> RankedList:
        best, title = self.ranking[0], self.title
        schema, items = build_table(best.candidate, self.survey, title)
        return RankedList(
            id=list_id(self.source.url),
            url=self.source.url,
            fetched_at=self.source.fetched_at,
            title=title.text,
            language=title.language,
            k=title.k,
            concept=title.concept,
            criterion=title.criterion,
            time=title.time,
            location=title.location,
            order=order_of(best.candidate),
            confidence=round(best.confidence, 3),
            scores={"p": round(best.p, 3), "v": round(best.v, 3)},
            rendered=self.source.rendered,
            complete=self.is_complete(),
            schema=schema,
            items=items,
        )

    def is_complete(self) -> bool:
        return self._completeness().is_complete()

    def goes_on(self) -> bool:
        return self._completeness().goes_on()

    def likeliest_title(self) -> Title:
        """With the count that the headlines alone suggest."""
        return self.announcement.title_for(self._stated_count(None))

    def _own_instances(self) -> Instances | None:
        if self.rule or not self.options.knowledge or self.options.ranker == "plain":
            return None
        title = self.announcement.title_for(None).text
        return Knowledge.load(self.options.knowledge).own_instances(title)

    def _follow_rule(
        self, rule: Rule, shown: tuple[Survey, list[Candidate], Source] | None
    ) -> None:
        """`shown` is what the page's text gave, before embedded data took its place."""
        try:
            if not (shown or self.embedded):
                raise Unmatched("the page has no text")
            if rule.like:
                self.taught = list_like(rule.like, self.survey, self.candidates, self._rank)
            else:
                self.taught = list_by_rule(rule, self.survey, self.candidates, self._rank)
            self.candidates = [self.taught]
        except Unmatched as unmatched:
            if shown and self.embedded:
                self.embedded, (self.survey, self.candidates, self.source) = None, shown
                self._follow_rule(rule, shown)
            elif rule.like or not rule.is_pattern:
                raise NoList("rule_unmatched", str(unmatched)) from None
            else:  # a pattern may cover other kinds of page, which are read as if it did not
                self.rule, self.candidates = None, []
                self.recognise_title()
                self.pick_candidates()

    def _follow_knowledge(self, instances: Instances) -> None:
        self.taught = known_list(instances, self.survey, self.candidates, self._rank)
        if not (self.taught or self.announcement.is_titled or self.embedded):
            self.survey = survey_page(self.survey.traits.page, self.announcement)
            self.candidates = pick_candidates(self.survey, self._models().members)
        elif self.taught and self.taught not in self.candidates:
            self.candidates.append(self.taught)

    def _models(self) -> Models:
        return self.models or load_models(self.options.models)

    def _stated_count(self, size: int | None) -> int | None:
        counts = self.announcement.counts
        if size in counts:
            return size
        return next((k for k, chance in counts.items() if chance >= SURE_COUNT), None)

    def _look_in_embedded_data(self, page: Page) -> None:
        """Where that has more of the list than the text, it is read as a table in its place."""
        best = next(iter(self.score(self.candidates)), None)
        leads = best.candidate.leads if best else []
        title = self.announcement.title_for(self._stated_count(len(leads)))
        is_accepted = best is not None and best.confidence >= DEFAULT_MIN_CONFIDENCE
        found = find_embedded_list(self.document, page, title, leads, is_accepted=is_accepted)
        if not found:
            return
        try:
            survey = survey_page(found.as_page(title.text, page.url), self.announcement)
        except PageTooLarge:
            return
        if candidates := list(
            filter(found.is_all, pick_candidates(survey, self._models().members))
        ):
            self.embedded, self.survey, self.candidates = found, survey, candidates
            if found.data.has_more or (title.k is None and self.paging.load_more):
                self.source = replace(self.source, has_unread_rest=True)

    def _drop_shares_of_pages(self) -> None:
        shares = single_page_shares([[lead.line for lead in c.leads] for c in self.candidates])
        self.candidates = [
            candidate
            for candidate, is_share in zip(self.candidates, shares, strict=True)
            if not is_share or len(candidate.leads) in self.announcement.counts
        ]

    def _completeness(self) -> Completeness:
        best, page = self.ranking[0].candidate, self.survey.traits.page
        return Completeness(best, self.title.k, page, self.source, lambda: self.pager)

    def _refusal(self, reason: str) -> NoList:
        """A page that announces nothing and shows no ranking is simply no list."""
        return NoList(reason if self.announcement.is_titled else "no_list_title")
