"""Gathers the ways in which a page's lines could be the list, and stops early where it can.

Describing a lead is the costly step, and most leads are paragraphs and links. Those are described
only if the page's lists, tables, numbers and headings have given nothing promising.
"""

from bisect import bisect_left
from collections.abc import Iterator
from math import inf

from topkcrawl.extraction.candidates.bounds import is_cut_short, without_extras
from topkcrawl.extraction.candidates.clusters import MIN_SIMILARITY, similarity
from topkcrawl.extraction.candidates.leads import PLAIN, STRONG, Candidate, Lead
from topkcrawl.extraction.candidates.members import Members
from topkcrawl.extraction.candidates.obvious import is_plain
from topkcrawl.extraction.candidates.runs import cut_runs
from topkcrawl.extraction.candidates.sequences import regularity
from topkcrawl.extraction.candidates.survey import (
    MIN_OPEN_ITEMS,
    Survey,
    is_ranking,
    is_varied,
    merged,
)
from topkcrawl.extraction.candidates.wording import reads_like_items
from topkcrawl.extraction.models.forest import Forest
from topkcrawl.extraction.title.announcement import SURE_COUNT

# What a promising candidate has at least: items where no count is stated, a share of the article,
# and where it is not numbered, a mean chance that its members are items.
MIN_ITEMS, MIN_SHARE, MIN_CHANCE = 5, 0.15, 0.8
PARAGRAPH_CHARS = 100
HTML_LISTS = ("list", "joined")


def candidates_in(
    survey: Survey, member_model: Forest, *, is_thorough: bool = False
) -> list[Candidate]:
    """The survey's whole lists, and the runs that the member model cuts from its clusters.

    With `is_thorough`, none is left out for being unlikely.
    """
    if is_thorough:
        found = [*survey.whole, *survey.prose, *_runs(survey.groups, survey, member_model)]
    else:
        found = _likely_candidates(survey, member_model)
    candidates = []
    for candidate in merged(without_extras(c, survey.counts) for c in found):
        size = len(candidate.leads)
        if (size >= MIN_OPEN_ITEMS or size in survey.counts) and is_varied(candidate):
            candidate.facts["similarity"] = similarity(candidate.leads)
            if candidate.facts["similarity"] >= MIN_SIMILARITY:
                _number(candidate, survey.ranks)
                candidates.append(candidate)
    if not survey.announcement.is_titled:
        return list(filter(is_ranking, candidates))
    shortest = min(survey.counts, default=inf)
    numbered = [c for c in candidates if len(c.leads) > shortest and regularity(c.numbers) == 1]
    return [
        c
        for c in candidates
        if not (len(c.leads) in survey.counts and is_cut_short(c, numbered, survey.traits))
    ]


def _likely_candidates(survey: Survey, member_model: Forest) -> list[Candidate]:
    """The whole lists, then the prominent clusters, then the rest, for as long as there is need."""
    found, announcement = list(survey.whole), survey.announcement
    plain = [c for c in found if is_plain(c, announcement, survey.traits)]
    if plain or not (announcement.is_titled or survey.has_ranks):
        return _without_bullets(found, plain)
    prominent = list(filter(_is_prominent, survey.groups))
    found += _runs(prominent, survey, member_model)
    promising = [candidate for candidate in found if _is_promising(candidate, survey)]
    is_expected = announcement.is_likely or survey.has_ranks
    if promising or (found and not is_expected):
        # With neither count nor numbers, headings may be categories, and the bullets their items.
        settled = [c for c in promising if len(c.leads) in survey.counts or _is_numbered(c)]
        return _without_bullets(found, settled)
    # Only a count can make a list of plain paragraphs.
    rest = [g for g in survey.groups if g not in prominent and (survey.counts or not _is_prose(g))]
    return [*found, *survey.prose, *_runs(rest, survey, member_model)]


def _is_prominent(group: Candidate) -> bool:
    """Whether it is mostly headings or bold text, and not all in menus and sidebars."""
    leads = group.leads
    standing_out = sum(bool(lead.line.block.heading) or lead.emphasis == STRONG for lead in leads)
    return standing_out > len(leads) / 2 and not all(lead.line.region for lead in leads)


def _is_prose(group: Candidate) -> bool:
    paragraphs = sum(
        lead.emphasis == PLAIN and lead.number is None and len(lead.line.text) > PARAGRAPH_CHARS
        for lead in group.leads
    )
    return paragraphs > len(group.leads) / 2


def _is_promising(candidate: Candidate, survey: Survey) -> bool:
    """Whether it has the title's count, takes up some of the article, and looks like items."""
    leads = candidate.leads
    stated = [k for k, chance in survey.announcement.counts.items() if chance >= SURE_COUNT]
    if not (len(leads) in stated if stated else len(leads) >= MIN_ITEMS):
        return False
    # Where ranks stand alone, the numbers do not tell which line beside each is the name.
    is_counted_off = _is_numbered(candidate) and not survey.has_ranks
    is_likely = is_counted_off or candidate.facts.get("mean_chance", 0) >= MIN_CHANCE
    is_large = survey.traits.share_of_article(leads) >= MIN_SHARE
    return is_likely and is_large and reads_like_items(leads, survey.traits.is_advice)


def _is_numbered(candidate: Candidate) -> bool:
    return regularity(candidate.numbers or [lead.number for lead in candidate.leads]) == 1


def _without_bullets(found: list[Candidate], settled: list[Candidate]) -> list[Candidate]:
    """Leaves out the unnumbered lists below the start of a settled one: its items' details."""
    start = max((candidate.leads[0].line.index for candidate in settled), default=inf)
    return [
        c
        for c in found
        if c.leads[0].line.index <= start or c.origins.isdisjoint(HTML_LISTS) or any(c.numbers)
    ]


def _runs(groups: list[Candidate], survey: Survey, member_model: Forest) -> Iterator[Candidate]:
    if not groups:
        return
    members = Members([group.leads for group in groups], survey.traits)
    context = members.in_context()
    odds, breaks = member_model.score(context).tolist(), context["breaks_before"].tolist()
    likeness = context["likeness"].tolist()
    for group, first, last in zip(groups, members.firsts, members.lasts, strict=True):
        part = slice(first, last + 1)
        yield from cut_runs(group, odds[part], breaks[part], likeness[part], survey.counts)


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
