"""Finds the other rankings on a page: best and worst, each division, each ranked table.

The ranker chooses one candidate. Its siblings are marked up as it is, count from their own 1, and
have their own headings.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from topkcrawl.extraction import languages
from topkcrawl.extraction.candidates.leads import Candidate
from topkcrawl.extraction.candidates.survey import MIN_OPEN_ITEMS, Survey
from topkcrawl.extraction.candidates.table_order import only_enumerates
from topkcrawl.extraction.page.model import Line, Node
from topkcrawl.extraction.ranking.headings import heading_text, headings_of, is_aside
from topkcrawl.extraction.ranking.order import in_rank_order, order_of
from topkcrawl.extraction.ranking.ranker import Scored, same_names
from topkcrawl.extraction.title import read_title
from topkcrawl.items import Title
from topkcrawl.text import plain_words

# Shorter runs under headings of their own are the categories of one list.
MIN_USUAL_SIZE = 5
MAX_LISTS = 40
SURE = 0.5
BOUNDED_BY_THE_PAGE = frozenset({"list", "table", "sequence", "beside", "section", "siblings"})


@dataclass(frozen=True)
class Section:
    candidate: Candidate
    heading: Line
    title: Title  # what the heading says


def with_sections_first(ranking: list[Scored], survey: Survey) -> list[Scored]:
    """The ranking, led by the page's lists if it has several: the main one, then in page order.

    They are one answer, so each has the sum of their chances for its confidence.
    """
    best = ranking[0]
    if len(sections := sections_with(best.candidate, [s.candidate for s in ranking], survey)) < 2:
        return ranking
    own = {best.candidate, *(section.candidate for section in sections)}
    scored = {each.candidate: each for each in ranking}
    confidence = max(sum(each.chance for each in ranking if each.candidate in own), best.confidence)
    main = _main_of(sections, best, survey)
    first = [
        scored.pop(section.candidate)._replace(
            confidence=min(confidence, 1), section=heading_text(section.heading)
        )
        for section in sorted(sections, key=lambda section: section is not main)
    ]
    return [*first, *scored.values()]


def section_of(taught: Candidate, picked: Sequence[Candidate], survey: Survey) -> str | None:
    """The heading of the list that a rule selects, if the page has others beside it."""
    twin = next((other for other in picked if _lines_of(other) == _lines_of(taught)), None)
    sections = sections_with(twin, picked, survey) if twin else []
    own = [heading_text(section.heading) for section in sections if section.candidate is twin]
    return own[0] if own and len(sections) > 1 else None


def sections_with(best: Candidate, others: Sequence[Candidate], survey: Survey) -> list[Section]:
    """The separate lists that `best` is one of, or is made of. `others` come likeliest first."""
    taken = _parts_of(best, others, survey)
    seed = taken[0]
    for other in others:
        if len(taken) < MAX_LISTS and _may_be_sibling(other, seed) and _is_apart(other, taken):
            taken.append(other)
    if len(taken) < 2:
        return []
    taken.sort(key=lambda candidate: candidate.leads[0].line.index)
    headed = [
        Section(candidate, heading, read_title(heading_text(heading), survey.title.language))
        for candidate, heading in zip(taken, headings_of(taken, survey.traits), strict=True)
        if heading
    ]
    if not (own := next((section for section in headed if section.candidate is seed), None)):
        return []
    sections = [each for each in headed if each is own or _stands_beside(each, own)]
    # Where a part of `best` has no heading, its numbers restarted for some other reason.
    found = {lead.line for section in sections for lead in section.candidate.leads}
    return sections if found.issuperset(lead.line for lead in best.leads) else []


def _parts_of(best: Candidate, others: Sequence[Candidate], survey: Survey) -> list[Candidate]:
    """`best`, cut where its ranks start again, unless the title counts the whole."""
    size, numbers = len(best.leads), best.numbers
    if best.grid and not any(numbers):
        tables = groupby(best.leads, key=lambda lead: lead.line.block.closest("table"))
        sizes = [len(list(leads)) for _, leads in tables] if not best.facts.get("sorted") else []
        starts = [sum(sizes[:at]) for at in range(1, len(sizes))]
    else:
        pairs = list(enumerate(pairwise(number or 0 for number in numbers), 1))
        starts = [at for at, (a, b) in pairs if (b == 1 and a > 2) or (a == 1 and b > 2)]
    if not starts or size in survey.counts or size < MIN_USUAL_SIZE * (len(starts) + 1):
        return [best]
    known = {_lines_of(other): other for other in reversed(others)}
    found = [known.get(_lines_of(best)[a:b]) for a, b in pairwise([0, *starts, size])]
    parts = [part for part in found if part and _is_ranked(part)]
    return parts if len(parts) == len(found) else [best]


def _lines_of(candidate: Candidate) -> tuple[Line, ...]:
    return tuple(lead.line for lead in candidate.leads)


def _may_be_sibling(other: Candidate, seed: Candidate) -> bool:
    first, own = other.leads[0], seed.leads[0]
    if first.line.region & ~own.line.region or BOUNDED_BY_THE_PAGE.isdisjoint(other.origins):
        return False
    if other.grid and seed.grid:
        return _table_of(other, 0) is _table_of(other, -1) and _is_ranked(other)
    if first.line.block.path != own.line.block.path or first.emphasis != own.emphasis:
        return False
    is_ranked = _is_ranked(seed)
    is_counted_alike = _is_ranked(other) == is_ranked and order_of(other) == order_of(seed)
    return is_counted_alike and (is_ranked or "section" in other.origins)


def _table_of(candidate: Candidate, at: int) -> Node | None:
    return candidate.leads[at].line.block.closest("table")


def _is_apart(other: Candidate, taken: Iterable[Candidate]) -> bool:
    """Whether it lies outside each list that is taken, and is no summary of one."""
    start, end = other.leads[0].line.index, other.leads[-1].line.index
    return all(
        (end < each.leads[0].line.index or start > each.leads[-1].line.index)
        and not same_names(other, each)
        for each in taken
    )


def _is_ranked(candidate: Candidate) -> bool:
    """Whether it counts from 1, or is a table that is sorted by a figure."""
    if len(candidate.leads) < MIN_OPEN_ITEMS:
        return False
    if candidate.grid and (only_enumerates(candidate.grid) or candidate.facts["chronological"]):
        return False
    if order_of(candidate) == "none":
        return candidate.facts.get("sorted", 0) > 0
    return in_rank_order(candidate.numbers, candidate)[0] == 1


def _stands_beside(section: Section, own: Section) -> bool:
    size, usual = len(section.candidate.leads), len(own.candidate.leads)
    if is_aside(section.heading):
        return False
    if section.title.k == size:
        return True
    if section.candidate.grid:
        return _is_ranked(own.candidate)
    are_announced = section.title.announces_list and own.title.announces_list
    if _is_ranked(section.candidate):
        is_alike = section.heading.block.path == own.heading.block.path
        return are_announced or (is_alike and min(size, usual) >= MIN_USUAL_SIZE)
    return are_announced and size == usual >= MIN_USUAL_SIZE


def _main_of(sections: list[Section], best: Scored, survey: Survey) -> Section:
    """The first that the title announces. Among articles' lists, the ranker's choice if sure."""
    criterion = (survey.title.criterion or "").lower()
    # Whoever takes one list from "The Best and Worst Airlines" takes it for the best.
    promises_the_best = _says(criterion, "best")

    def fit(section: Section) -> tuple[bool, ...]:
        is_chosen = section.candidate is best.candidate and best.chance > SURE
        return (
            not (promises_the_best and _says(heading_text(section.heading), "worst", "bottom")),
            len(section.candidate.leads) in survey.counts,
            (section.title.criterion or criterion).lower() == criterion,
            is_chosen and not section.candidate.grid,
        )

    return max(sections, key=fit)


def _says(text: str, *ends: str) -> bool:
    """Whether the text has a word, in any language, for one of these ends of a ranking."""
    words = " ".join(word for end in ends for word in languages.words(f"search.{end}"))
    return not set(plain_words(words)).isdisjoint(plain_words(text))
