"""The two scores of the published method."""

from functools import cache

from topkcrawl.candidates.leads import Candidate
from topkcrawl.knowledge import Instances


def p_scores(candidates: list[Candidate], instances: Instances) -> list[float]:
    """(1/k) Σ LMI(n) / Len(n): how much of each item's text is a known instance of the concept."""
    if not instances:
        return [0.0] * len(candidates)

    @cache
    def known_share(text: str) -> float:
        longest, words = instances.longest_match(text)
        return longest / max(words, 1)

    return [sum(known_share(lead.text) for lead in c.leads) / len(c.leads) for c in candidates]


def v_score(candidate: Candidate) -> float:
    """Σ TextLength(n) × FontSize(n)²: the area that the items take."""
    return sum(
        (len(lead.text) + len(lead.rest)) * lead.line.lead.size**2 for lead in candidate.leads
    )
