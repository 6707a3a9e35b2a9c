"""Chooses the list that holds the names that a user gave."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import log

from topkcrawl.candidates.leads import Candidate, Lead
from topkcrawl.candidates.picker import Survey
from topkcrawl.candidates.sequences import regularity
from topkcrawl.page.model import Region
from topkcrawl.ranking.ranker import Scored
from topkcrawl.rules.names import Unmatched, fit, spelling_on_page, text_key
from topkcrawl.rules.runs import runs_holding

Scorer = Callable[[list[Candidate]], list[Scored]]

# In log-odds. The ranker has erred on this page, so its doubt counts only so far.
MIN_CONFIDENCE, RANKER_WEIGHT = 0.002, 0.5
FIT_WEIGHT = 6
END_WEIGHT = 3.5
COUNT_WEIGHT = 3
NUMBERING_WEIGHT = 2
CUT_WEIGHT = 11
GAP_WEIGHT = 2
REPEAT_WEIGHT = 6
LENGTH_WEIGHT = 0.1
OUTSIDE_WEIGHT = 1.5
# Names that span less of a likely list than this are examples from it, and not its ends.
MIN_SHARE_OF_LIKELY = 0.55
LIKELY = 0.9  # of the confidence of the likeliest run
OUTSIDE = Region.NAVIGATION | Region.CONTENTS | Region.CAPTION | Region.COMMENTS


def list_like(
    names: Sequence[str], survey: Survey, picked: list[Candidate], score: Scorer
) -> Candidate:
    """Raises Unmatched. The names may be any of the list's, but its ends say most."""
    texts = [line.text for line in survey.traits.page.lines]
    keys = list(dict.fromkeys(spelling_on_page(name, texts) for name in names))
    runs = runs_holding(keys, survey, picked)
    ranking = score([*picked, *(run for run in runs if run not in picked)]) if runs else []
    holding = [s for s in ranking if s.candidate in runs and _are_apart(keys, s.candidate.leads)]
    if not holding:
        if len(keys) == 1:
            raise Unmatched(f"“{names[0]}” is in the page's text, but in no run of similar items")
        raise Unmatched("the names are in the page's text, but are not items of one list")
    return max(holding, key=lambda s: _merit(keys, s, holding, survey)).candidate


def _are_apart(keys: list[str], leads: list[Lead]) -> bool:
    """Two names in one sentence do not make a list of its paragraph's neighbours."""
    return sum(any(fit(key, lead) for key in keys) for lead in leads) >= len(keys)


def _merit(keys: list[str], scored: Scored, others: list[Scored], survey: Survey) -> float:
    candidate, leads = scored.candidate, scored.candidate.leads
    fits = [max(fit(key, lead) for lead in leads) for key in keys]
    ends = sum(
        any(fit(key, end) >= 0.7 * best for key, best in zip(keys, fits, strict=True))
        for end in (leads[0], leads[-1])
    )
    return (
        RANKER_WEIGHT * log(max(scored.confidence, MIN_CONFIDENCE))
        + FIT_WEIGHT * sum(fits) / len(fits)
        + END_WEIGHT * ends * (len(keys) > 1)
        + COUNT_WEIGHT * (len(leads) in survey.counts)
        + NUMBERING_WEIGHT * regularity(candidate.numbers)
        - CUT_WEIGHT * is_cut(candidate, others, survey)
        - GAP_WEIGHT * _has_gaps(leads, survey)
        - REPEAT_WEIGHT * (1 - len({text_key(lead.whole) for lead in leads}) / len(leads))
        - OUTSIDE_WEIGHT * sum(bool(lead.line.region & OUTSIDE) for lead in leads) / len(leads)
        + LENGTH_WEIGHT * log(len(leads))
    )


def _has_gaps(leads: list[Lead], survey: Survey) -> bool:
    """Whether a line between them is left out, though marked up just as most of them are."""
    markup = survey.traits.markup
    usual = Counter(markup[lead.line.index] for lead in leads).most_common(1)[0][0]
    own = {lead.line for lead in leads}
    between = survey.traits.leads[leads[0].line.index : leads[-1].line.index]
    left = [x for x in between if markup[x.line.index] == usual and x.line not in own]
    return 0 < len(left) < len(leads)


def is_cut(candidate: Candidate, others: list[Scored], survey: Survey) -> bool:
    """Whether the page shows that the list goes on beyond these leads."""
    leads = candidate.leads
    if len(leads) in survey.counts and len(leads) > 2:
        return False
    first, last = leads[0].line.index, leads[-1].line.index
    own = {lead.line for lead in leads}
    likeliest = max((scored.confidence for scored in others), default=0)
    for scored in others:
        other = scored.candidate
        before, after = other.leads[0].line.index < first, other.leads[-1].line.index > last
        if not (before or after) or len(own.intersection(x.line for x in other.leads)) < len(own):
            continue
        # The ranker may take in a stranger at one end, but seldom at both.
        is_much_more = (before and after) or len(leads) < MIN_SHARE_OF_LIKELY * len(other.leads)
        if (
            len(leads) == 2
            or (is_much_more and scored.confidence >= LIKELY * likeliest)
            or (regularity(other.numbers) == 1 and regularity(candidate.numbers) == 1)
            or (other.origins & {"list", "table"} and _one_parent(other))
        ):
            return True
    return False


def _one_parent(candidate: Candidate) -> bool:
    ends = (candidate.leads[at].line.block.closest("table", "ul", "ol") for at in (0, -1))
    return len(set(ends)) == 1
