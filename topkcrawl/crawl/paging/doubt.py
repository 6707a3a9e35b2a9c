"""Decides whether a browser might find another list on a page."""

import re
from itertools import groupby

from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.page.frames import has_own_frame
from topkcrawl.extraction.page.model import Line
from topkcrawl.extraction.page.text import SCRIPT
from topkcrawl.extraction.ranking.order import order_of

SURE, HOPELESS = 0.9, 0.1
STYLES = re.compile(r"<style[\s>]|stylesheet", re.IGNORECASE)
# Items this long are the sections of an article, and not rows that scripts load.
SECTION_CHARS = 500
MIN_GROUP = 3


def doubt_about(attempt: Attempt) -> str | None:
    """The first reason to render the page, if there is one."""
    source = attempt.source
    if has_own_frame(source.html, source.url):
        return "frame"
    has_scripts, has_styles = bool(SCRIPT.search(source.html)), bool(STYLES.search(source.html))
    if not (has_scripts or has_styles or "style=" in source.html):
        return None  # a browser has nothing to add
    if not (choice := attempt.accepted):
        return None if is_hopeless(attempt) else "no_list"
    best, lines = choice.scored.candidate, choice.found.survey.page.lines
    is_counted = choice.title.k == len(best.leads)
    if choice.scored.confidence < SURE and not (is_counted and order_of(best) != "none"):
        return "low_confidence"
    if choice.found.embedded or not choice.is_complete():
        return "part"
    if has_scripts and all(lead.line.region for lead in best.leads):
        return "beside_content"  # scripts may build the list itself
    if has_scripts and not is_counted and not _has_ended(best, lines):
        return "may_grow"
    if has_styles and not is_counted and _has_two_looks(best):
        return "two_looks"
    others = [scored.candidate for scored in attempt.ranking[1:]]
    return "rival" if has_styles and _has_rival(best, others, is_counted) else None


def is_hopeless(attempt: Attempt) -> bool:
    """Whether the page has no list title, and the numbers that brought it this far rank nothing."""
    source = attempt.source
    if not attempt.search or attempt.search.announcement.is_titled or attempt.search.rule:
        return False
    confidence = attempt.ranking[0].confidence if attempt.ranking else 0
    return confidence < HOPELESS and not has_own_frame(source.html, source.url)


def _has_ended(best: Candidate, lines: list[Line]) -> bool:
    """Whether a list with no count shows that scrolling would add nothing to it."""
    if order_of(best) == "desc":
        return best.numbers[-1] == 1
    first, last = best.leads[0].line.index, best.leads[-1].line.index
    return sum(len(line.text) for line in lines[first:last]) >= SECTION_CHARS * (
        len(best.leads) - 1
    )


def _has_two_looks(best: Candidate) -> bool:
    """Whether it may be two lists in a row, which differ in their classes alone."""
    if order_of(best) != "none":
        return False
    groups = [len(list(group)) for _, group in groupby(best.leads, key=_classes)]
    return sum(size >= MIN_GROUP for size in groups) > 1


def _has_rival(best: Candidate, others: list[Candidate], is_counted: bool) -> bool:
    """Whether other items are marked up as these are, so that only CSS tells which are the list."""
    own, names = {lead.line for lead in best.leads}, {lead.text for lead in best.leads}
    size, shape = len(best.leads), _shape(best)
    return any(
        (len(other.leads) == size if is_counted else len(other.leads) >= max(size / 2, MIN_GROUP))
        and _shape(other) == shape
        and not any(lead.line in own for lead in other.leads)
        and sum(lead.text in names for lead in other.leads) < len(other.leads) / 2
        for other in others
    )


def _shape(candidate: Candidate) -> tuple[object, ...]:
    line = candidate.leads[len(candidate.leads) // 2].line
    is_numbered = order_of(candidate) != "none"
    return line.block.tag, line.lead.tag, line.lead.size, line.region, is_numbered


def _classes(lead: Lead) -> list[str]:
    return [node.classes for node in lead.line.lead.lineage()]
