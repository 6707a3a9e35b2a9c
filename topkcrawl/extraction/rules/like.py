"""Chooses the list that holds the names that a user gave."""

from collections.abc import Callable, Sequence
from functools import partial
from math import log

from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.candidates.sequences import regularity
from topkcrawl.extraction.candidates.survey import Survey
from topkcrawl.extraction.page.model import Node, Region
from topkcrawl.extraction.ranking.ranker import Scored
from topkcrawl.extraction.rules.names import Unmatched, find_names, fit, text_key
from topkcrawl.extraction.rules.runs import runs_holding

Scorer = Callable[[list[Candidate]], list[Scored]]

# The ranker may have erred on this page, so its doubt counts only so far.
MIN_CONFIDENCE = 0.002
END_FIT = 0.5
GOOD_FIT = 0.75  # a heading that goes on after the name is as good as the bare name
WEIGHTS = {
    "ranker": 1, "fit": 6, "ends": 7, "count": 3, "numbering": 4, "length": 0.1,
    "cut": -6, "repeats": -6, "outside": -2, "shared_rows": -8, "mixed": -1,
}  # fmt: skip
# Names that span less of a likely list than this are examples from it, and not its ends.
MIN_SHARE_OF_LIKELY = 0.55
LIKELY = 0.5
LISTS = ("ul", "ol", "dl")
OUTSIDE = Region.NAVIGATION | Region.CONTENTS | Region.CAPTION | Region.COMMENTS


def list_like(
    names: Sequence[str], survey: Survey, picked: list[Candidate], score: Scorer
) -> Candidate:
    """The candidate that best fits these names, which may be any of its items. Raises Unmatched."""
    keys = find_names(names, survey.page.lines)
    runs = runs_holding(keys, survey, picked)
    ranking = score([*picked, *(run for run in runs if run not in picked)]) if runs else []
    holding = [s for s in ranking if s.candidate in runs and _are_apart(keys, s.candidate.leads)]
    holding = [s for s in holding if not _mixes_menu_and_content(keys, s.candidate.leads)]
    if not holding:
        if len(keys) == 1:
            raise Unmatched(f"“{names[0]}” is in the page's text, but in no run of similar items")
        raise Unmatched("the names are in the page's text, but are not items of one list")
    leads = {lead for scored in holding for lead in scored.candidate.leads}
    # A sentence that mentions a name ends no list, where the name also has a line of its own.
    floors = {key: min(END_FIT, max(fit(key, lead) for lead in leads)) for key in keys}
    terms = {s.candidate: _terms(floors, s, holding, survey) for s in holding}
    likeliest = max(holding, key=lambda s: _total(terms[s.candidate], with_ends=False))
    own = {lead.line for lead in likeliest.candidate.leads}
    parts = (run for run in terms if own.issuperset(lead.line for lead in run.leads))
    # A table may hold the items in another order than the sections about them.
    twins = (s for s in holding if len(s.candidate.leads) == len(own))
    has_twin = any(s.confidence > MIN_CONFIDENCE and terms[s.candidate]["ends"] == 2 for s in twins)
    if not has_twin and any(
        terms[part]["ends"] == 2 and is_cut(part, [likeliest], survey) for part in parts
    ):
        return likeliest.candidate  # the names are examples from it, and not its ends
    return max(terms, key=lambda run: _total(terms[run], with_ends=True))


def _are_apart(keys: list[str], leads: list[Lead]) -> bool:
    """Whether the names are in separate items, unlike two names in one sentence."""
    return sum(any(fit(key, lead) for key in keys) for lead in leads) >= len(keys)


def _mixes_menu_and_content(keys: list[str], leads: list[Lead]) -> bool:
    named = (max(leads, key=partial(fit, key)) for key in keys)
    return len({lead.line.block.closest("nav", "footer") is None for lead in named}) > 1


def _total(terms: dict[str, float], *, with_ends: bool) -> float:
    return sum(WEIGHTS[name] * term for name, term in terms.items() if with_ends or name != "ends")


def _terms(
    floors: dict[str, float], scored: Scored, others: list[Scored], survey: Survey
) -> dict[str, float]:
    candidate, leads = scored.candidate, scored.candidate.leads
    fits = {key: max(fit(key, lead) for lead in leads) for key in floors}
    ends = sum(
        any(fit(key, end) >= max(0.7 * best, floors[key]) for key, best in fits.items())
        for end in (leads[0], leads[-1])
    )
    return {
        "ranker": log(max(scored.confidence, MIN_CONFIDENCE)),
        "fit": sum(min(share, GOOD_FIT) for share in fits.values()) / len(fits),
        "ends": ends * (len(fits) > 1),
        "count": len(leads) in survey.counts,
        "numbering": regularity(candidate.numbers),
        "length": log(len(leads)),
        "cut": is_cut(candidate, others, survey),
        "repeats": 1 - len({text_key(lead.whole) for lead in leads}) / len(leads),
        "outside": sum(bool(lead.line.region & OUTSIDE) for lead in leads) / len(leads),
        "shared_rows": _shares_rows(leads),
        "mixed": len(_markups(candidate, survey)) > 1,
    }


def _shares_rows(leads: list[Lead]) -> bool:
    """Whether the leads are table cells from more than one column."""
    cells = {lead.line.block for lead in leads if lead.line.block.tag == "td"}
    return len({cell.parent for cell in cells}) < len(cells)


def _markups(candidate: Candidate, survey: Survey) -> set[int]:
    return {survey.traits.markup[lead.line.index] for lead in candidate.leads}


def is_cut(candidate: Candidate, others: list[Scored], survey: Survey) -> bool:
    """Whether the page shows that the list goes on beyond these leads."""
    size = len(candidate.leads)
    if size in survey.counts and size > 2:
        return False
    first, last = candidate.leads[0].line.index, candidate.leads[-1].line.index
    for scored in others:
        lines = [lead.line.index for lead in scored.candidate.leads]
        if first in lines and last in lines:
            before, after = lines.index(first), lines[::-1].index(last)
            inside = len(lines) - before - after
            if inside <= size and inside < len(lines):
                # The ranker may take in an unrelated line at one end, but seldom at both.
                is_much_more = bool(before and after) or inside < MIN_SHARE_OF_LIKELY * len(lines)
                if size == 2 or _goes_on(candidate, scored, survey, is_much_more=is_much_more):
                    return True
    return False


def _goes_on(part: Candidate, longer: Scored, survey: Survey, *, is_much_more: bool) -> bool:
    whole = longer.candidate
    if regularity(whole.numbers) == 1:
        return True
    if regularity(part.numbers) == 1 and 1 in part.numbers:
        return False
    container = _container(whole)
    if container is _container(part) and len(_markups(whole, survey)) == 1:
        # Rows and cards, unlike the headings of an article, have no other lines among them.
        is_boxed = all(lead.line.block.parent is not container for lead in whole.leads)
        if container.tag in LISTS or (is_boxed and is_much_more):
            return True
    is_table = whole.grid is not None and container is _container(part)
    return is_table or (is_much_more and longer.confidence >= LIKELY)


def _container(candidate: Candidate) -> Node:
    return candidate.leads[0].line.block.common_ancestor(candidate.leads[-1].line.block)
