"""The places in which a page's list may be found: its text, its data, and what the user taught."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from topkcrawl.config import DEFAULT_MIN_CONFIDENCE
from topkcrawl.extraction.candidates.leads import Candidate
from topkcrawl.extraction.candidates.obvious import obvious_list
from topkcrawl.extraction.candidates.picker import candidates_in
from topkcrawl.extraction.candidates.survey import Survey
from topkcrawl.extraction.embedded_list import EmbeddedList, find_embedded_list
from topkcrawl.extraction.knowledge import Instances, Knowledge
from topkcrawl.extraction.models.trained import load_models
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.page.limits import PageTooLarge
from topkcrawl.extraction.page.model import Page
from topkcrawl.extraction.page.numbering import may_be_numbered
from topkcrawl.extraction.page.paging.spans import single_page_shares
from topkcrawl.extraction.parsed import ParsedSource
from topkcrawl.extraction.ranking.features import describe
from topkcrawl.extraction.ranking.ranker import Scored, rank_learned, rank_obvious, rank_plain
from topkcrawl.extraction.ranking.several import section_of
from topkcrawl.extraction.rules.applying import list_by_rule
from topkcrawl.extraction.rules.known import known_list
from topkcrawl.extraction.rules.like import list_like
from topkcrawl.extraction.rules.names import Unmatched
from topkcrawl.extraction.rules.rule import Rule
from topkcrawl.extraction.title import Announcement


@dataclass(frozen=True, eq=False)
class Search:
    """A page, and what is known of its list before the body is read."""

    parsed: ParsedSource
    announcement: Announcement
    options: Options
    rule: Rule | None

    @cached_property
    def own_instances(self) -> Instances | None:
        """The user's instances of the title's concept, where those may name the list."""
        if self.rule or not self.options.knowledge or self.options.ranker == "plain":
            return None
        title = self.announcement.title_for(None).text
        return Knowledge.load(self.options.knowledge).own_instances(title)

    def is_worth_parsing(self) -> bool:
        """Whether the title, the user or the page's numbers speak for a list."""
        source = self.parsed.source
        is_expected = self.announcement.is_titled or self.rule or self.own_instances
        return bool(is_expected or source.continuations) or may_be_numbered(source.html)


@dataclass(frozen=True, eq=False)
class CandidateSet:
    """The candidates from one source."""

    search: Search
    survey: Survey
    candidates: tuple[Candidate, ...]
    embedded: EmbeddedList | None = None  # the data that they were read from, if not the text
    # The candidate that the user's rule or pairs point out. The ranker cannot overrule it.
    taught: Candidate | None = None
    taught_section: str | None = None  # its heading, if it is one of several lists
    _scores: dict[frozenset[Candidate], list[Scored]] = field(default_factory=dict, repr=False)

    def score(self, candidates: Sequence[Candidate]) -> list[Scored]:
        """Ranks candidates of this survey against each other, best first."""
        if candidates and (key := frozenset(candidates)) not in self._scores:
            self._scores[key] = self._score(list(candidates))
        return list(self._scores[key]) if candidates else []

    def _score(self, candidates: list[Candidate]) -> list[Scored]:
        announcement, options = self.search.announcement, self.search.options
        concept = announcement.title_for(None).concept
        instances = Knowledge.load(options.knowledge).instances(concept or "")
        if options.ranker != "plain" and (
            obvious := obvious_list(candidates, self.survey.announcement, self.survey.traits)
        ):
            return rank_obvious(obvious, candidates, instances)
        features = describe(candidates, self.survey, announcement, instances)
        if options.ranker == "plain":
            return rank_plain(candidates, features)
        return rank_learned(candidates, features, load_models(options.models).ranker)


def from_text(search: Search, earlier: Sequence[CandidateSet]) -> CandidateSet | None:
    """The runs of similar lines on the page."""
    if not (page := search.parsed.page).lines:
        return None
    # With the user's word for it, any page is searched as one that announces a list.
    is_taught = search.rule or search.own_instances
    found = _read(search, page, search.announcement.as_titled() if is_taught else None)
    if not search.parsed.source.continuations:
        return found
    # One page's share of a run that crosses pages is no list, unless it has the stated count.
    shares = single_page_shares([[lead.line for lead in c.leads] for c in found.candidates])
    kept = (
        candidate
        for candidate, is_share in zip(found.candidates, shares, strict=True)
        if not is_share or len(candidate.leads) in search.announcement.counts
    )
    return replace(found, candidates=tuple(kept))


def from_embedded_data(search: Search, earlier: Sequence[CandidateSet]) -> CandidateSet | None:
    """The JSON in the page's scripts, as a table, where it has more of the list than the text."""
    parsed = search.parsed
    if parsed.source.continuations:
        return None
    best = next((scored for found in earlier for scored in found.score(found.candidates)), None)
    leads = best.candidate.leads if best else []
    title = search.announcement.title_of_list(len(leads))
    is_accepted = best is not None and best.confidence >= DEFAULT_MIN_CONFIDENCE
    data = find_embedded_list(parsed.document, parsed.page, title, leads, is_accepted=is_accepted)
    if not data:
        return None
    try:
        found = _read(search, data.as_page(title.text, parsed.page.url))
    except PageTooLarge:  # its records have more cells than a page may have elements
        raise PageTooLarge("too_many_items") from None
    candidates = tuple(filter(data.is_all, found.candidates))
    return replace(found, candidates=candidates, embedded=data) if candidates else None


def from_rule(search: Search, earlier: Sequence[CandidateSet]) -> CandidateSet | None:
    """The one list that the user's rule selects. Raises Unmatched if it selects none."""
    if not (rule := search.rule):
        return None
    failure = Unmatched("the page has no text")
    for found in reversed(earlier):
        picked = list(found.candidates)
        try:
            if rule.like:
                taught = list_like(rule.like, found.survey, picked, found.score)
            else:
                taught = list_by_rule(rule, found.survey, picked, found.score)
        except Unmatched as unmatched:
            failure = unmatched
        else:
            section = section_of(taught, picked, found.survey)
            return replace(found, candidates=(taught,), taught=taught, taught_section=section)
    raise failure


def from_knowledge(search: Search, earlier: Sequence[CandidateSet]) -> CandidateSet | None:
    """The run whose items are the user's own instances of the concept, beside the others."""
    if not (search.own_instances and search.parsed.page.lines):
        return None
    found = earlier[-1]
    picked = list(found.candidates)
    if taught := known_list(search.own_instances, found.survey, picked, found.score):
        return replace(found, candidates=tuple(dict.fromkeys([*picked, taught])), taught=taught)
    if search.announcement.is_titled or found.embedded:
        return None
    return _read(search, search.parsed.page)  # the pairs did not make it a list page after all


# Each sees what the earlier ones found, and takes their place if it finds anything itself.
SOURCES = (from_text, from_embedded_data, from_rule, from_knowledge)


def _read(search: Search, page: Page, announcement: Announcement | None = None) -> CandidateSet:
    survey = Survey(page, announcement or search.announcement)
    is_taught = bool(search.rule or search.own_instances)
    is_thorough = search.options.is_thorough or is_taught or search.options.ranker == "plain"
    members = load_models(search.options.models).members
    candidates = candidates_in(survey, members, is_thorough=is_thorough)
    return CandidateSet(search, survey, tuple(candidates))
