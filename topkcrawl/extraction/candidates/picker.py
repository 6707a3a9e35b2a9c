"""Gathers every way in which a page's lines could be the announced list."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest
from math import inf
from operator import attrgetter

from topkcrawl.extraction.candidates.adverts import Adverts
from topkcrawl.extraction.candidates.awards import named_beside
from topkcrawl.extraction.candidates.bounds import is_cut_short, without_extras
from topkcrawl.extraction.candidates.clusters import MIN_SIMILARITY, clusters, similarity
from topkcrawl.extraction.candidates.leads import PLAIN, Candidate, Lead, read_leads
from topkcrawl.extraction.candidates.lists import html_lists
from topkcrawl.extraction.candidates.members import Members
from topkcrawl.extraction.candidates.obvious import is_plain
from topkcrawl.extraction.candidates.prose import prose_candidates
from topkcrawl.extraction.candidates.runs import cut_runs
from topkcrawl.extraction.candidates.sequences import beside_ranks, numbered_sequences, regularity
from topkcrawl.extraction.candidates.table_order import only_enumerates
from topkcrawl.extraction.candidates.tables import table_columns
from topkcrawl.extraction.candidates.traits import Traits, find_headline
from topkcrawl.extraction.candidates.wording import stem_of
from topkcrawl.extraction.models.forest import Forest
from topkcrawl.extraction.page.grid import Grid, grids
from topkcrawl.extraction.page.limits import MAX_ITEMS, PageTooLarge
from topkcrawl.extraction.page.model import Line, Page, Region
from topkcrawl.extraction.title import Announcement
from topkcrawl.extraction.title.parse import LIKELY
from topkcrawl.items import Title

MIN_OPEN_ITEMS = 3
MIN_UNTITLED_ITEMS, MIN_UNTITLED_REGULARITY = 5, 0.7
# Candidates are compared in pairs, so their number must not grow with the page.
MAX_WHOLE = 80
MAX_GROUPS = 60
PLACE_AND_TEXT = attrgetter("line", "text")
OUTSIDE_CONTENT = Region.NAVIGATION | Region.COMMENTS


@dataclass
class Survey:
    """What a page offers before any model has looked at it."""

    page: Page
    leads: list[Lead]
    title: Title
    counts: set[int]
    grids: list[Grid]
    is_titled: bool
    # Lists, tables, sequences and prose, as the page bounds them.
    whole: list[Candidate] = field(default_factory=list)
    groups: list[Candidate] = field(default_factory=list)  # clusters, which may hold strangers
    ranks: list[list[Lead]] = field(default_factory=list)  # numbers alone on their lines
    plain: list[Candidate] = field(default_factory=list)  # of `whole`, those that look settled

    @cached_property
    def traits(self) -> Traits:
        """Read late, since a page with no list title seldom has a candidate."""
        return Traits(self.page, self.leads, self.title, self.counts)


def survey_page(page: Page, announcement: Announcement) -> Survey:
    counts = set(announcement.counts)
    leads = read_leads(page.lines)
    title, tables = announcement.title_for(None), grids(page)
    survey = Survey(page, leads, title, counts, tables, announcement.is_titled)
    headline = find_headline(page, title)
    content = [lead for lead in leads if _may_open_item(lead) and lead.line.index != headline]
    unranked = {grid.node for grid in tables if any(grid.header) and not grid.rows}
    if announcement.chance < LIKELY:
        unranked.update(grid.node for grid in tables if only_enumerates(grid))
    ranked = [grid for grid in tables if grid.node not in unranked]
    inside = {index for node in unranked for index in range(node.start, node.end)}
    content = [lead for lead in content if lead.line.index not in inside]
    whole = [*html_lists(content), *table_columns(ranked, leads, stem_of(title))]
    whole += prose_candidates(page.lines, counts)
    ranks = []
    for sequence in numbered_sequences(content):
        if sequence[0].text:
            whole.append(Candidate(sequence, {"sequence"}))
        elif sequence[0].line.block.tag != "td":
            ranks.append(sequence)
            whole += (Candidate(named, {"beside"}) for named in beside_ranks(sequence, leads))
    has_ranks = any(len(sequence) >= MIN_UNTITLED_ITEMS for sequence in ranks)
    if not (announcement.is_titled or has_ranks or any(map(_is_ranking, whole))):
        return survey
    traits, adverts = survey.traits, Adverts(page.lines)
    whole = [adverts.without(candidate, counts) for candidate in whole]
    in_tables = {line for grid in tables for row in grid.rows for cell in row[1:] for line in cell}
    worded = [
        lead
        for lead in content
        if lead.text and (lead.line not in in_tables or lead.emphasis != PLAIN)
    ]
    survey.plain = [candidate for candidate in whole if is_plain(candidate, announcement, traits)]
    if survey.plain:
        worded = []  # clusters would add only work
    found = (Candidate(members, {origin}) for origin, members in clusters(worded))
    groups = [adverts.without(group, counts) for group in _merged(found)]
    smallest = min([MIN_OPEN_ITEMS, *counts])
    groups = [group for group in groups if len(group.leads) >= smallest and _is_varied(group)]
    if any(len(found.leads) > MAX_ITEMS for found in (*whole, *groups)):
        raise PageTooLarge("too_many_items")
    whole, groups = _likeliest(whole, counts, MAX_WHOLE), _likeliest(groups, counts, MAX_GROUPS)
    groups += filter(None, [named_beside(group, traits) for group in groups])
    whole += filter(None, [named_beside(c, traits) for c in whole if "sequence" in c.origins])
    survey.whole, survey.groups, survey.ranks = whole, groups, ranks
    return survey


def _likeliest(found: list[Candidate], counts: set[int], most: int) -> list[Candidate]:
    """Those of a stated length, and the longest. A chart may have a small list in every row."""
    if len(found) <= most:
        return found
    kept = set(nlargest(most, found, key=lambda c: (len(c.leads) in counts, len(c.leads))))
    return [candidate for candidate in found if candidate in kept]


def candidates_in(survey: Survey, member_model: Forest) -> list[Candidate]:
    """The survey's whole lists, and the runs that the member model cuts from its clusters."""
    found = list(survey.whole)
    if survey.groups:
        members = Members([group.leads for group in survey.groups], survey.traits)
        context = members.in_context()
        odds, breaks = member_model.score(context).tolist(), context["breaks_before"].tolist()
        likeness = context["likeness"].tolist()
        for group, first, last in zip(survey.groups, members.firsts, members.lasts, strict=True):
            part = slice(first, last + 1)
            found += cut_runs(group, odds[part], breaks[part], likeness[part], survey.counts)
    candidates = []
    for candidate in _merged(without_extras(c, survey.counts) for c in found):
        size = len(candidate.leads)
        if (size >= MIN_OPEN_ITEMS or size in survey.counts) and _is_varied(candidate):
            candidate.facts["similarity"] = similarity(candidate.leads)
            if candidate.facts["similarity"] >= MIN_SIMILARITY:
                _number(candidate, survey.ranks)
                candidates.append(candidate)
    if not survey.is_titled:
        return list(filter(_is_ranking, candidates))
    shortest = min(survey.counts, default=inf)
    numbered = [c for c in candidates if len(c.leads) > shortest and regularity(c.numbers) == 1]
    return [
        c
        for c in candidates
        if not (len(c.leads) in survey.counts and is_cut_short(c, numbered, survey.traits))
    ]


def _is_ranking(candidate: Candidate) -> bool:
    """With no title to announce it, only its numbers can make a list."""
    own = [lead.number for lead in candidate.leads]
    is_numbered = max(regularity(own), regularity(candidate.numbers)) >= MIN_UNTITLED_REGULARITY
    # Any article may number a few headings of its own.
    is_in_text = regularity(own) >= MIN_UNTITLED_REGULARITY
    return is_numbered and len(own) >= MIN_UNTITLED_ITEMS * (2 if is_in_text else 1)


def _may_open_item(lead: Lead) -> bool:
    """Class names mislead at times, so a heading counts even in what looks like a menu."""
    return not lead.line.region & OUTSIDE_CONTENT or bool(lead.line.block.heading)


def _is_varied(candidate: Candidate) -> bool:
    """A label that repeats in every item ("Pros", "Buy now") is no list of names."""
    return len({lead.whole for lead in candidate.leads}) > len(candidate.leads) / 2


def _merged(candidates: Iterable[Candidate]) -> list[Candidate]:
    unique: dict[tuple[tuple[Line, str], ...], Candidate] = {}
    for candidate in candidates:
        key = tuple(map(PLACE_AND_TEXT, candidate.leads))
        if (known := unique.setdefault(key, candidate)) is not candidate:
            known.origins = known.origins | candidate.origins
            if candidate.facts.get("regret", inf) <= known.facts.get("regret", inf):
                known.facts = known.facts | candidate.facts
            if not any(known.numbers):
                known.numbers = candidate.numbers
    return list(unique.values())


def _number(candidate: Candidate, ranks: list[list[Lead]]) -> None:
    """Take the numbers from the leads, from their list element, or from ranks beside them."""
    own = [lead.number for lead in candidate.leads]
    best = max([own, candidate.numbers], key=regularity) if candidate.numbers else own
    if ranks and regularity(best) < 0.5:
        best = max([best, *_numbers_beside(candidate.leads, ranks)], key=regularity)
    candidate.numbers = best
    candidate.facts["own_numbers"] = best is own


def _numbers_beside(leads: list[Lead], ranks: list[list[Lead]]) -> Iterator[list[int | None]]:
    """Ranks that alternate with the leads, each just before its lead or just after it."""
    for sequence in ranks:
        if len(leads) <= len(sequence) < 2 * len(leads):
            first = bisect_left(sequence, leads[0].line.index, key=lambda rank: rank.line.index)
            beside = sequence[max(first - 1, 0) : max(first - 1, 0) + len(leads)]
            if len(beside) < len(leads):
                continue
            pairs = zip(beside, leads, strict=False) if first else zip(leads, beside, strict=False)
            lines = [lead.line.index for pair in pairs for lead in pair]
            if lines == sorted(lines):
                yield [rank.number for rank in beside]
