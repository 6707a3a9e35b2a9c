"""The two scores of the published method."""

from topkcrawl.candidates.leads import Candidate
from topkcrawl.knowledge import Instances


def p_score(candidate: Candidate, instances: Instances) -> float:
    """(1/k) Σ LMI(n) / Len(n): how much of each item's text is a known instance of the concept."""
    if not instances:
        return 0.0
    matches = [instances.longest_match(lead.text) for lead in candidate.leads]
    return sum(longest / words for longest, words in matches if words) / len(matches)


def v_score(candidate: Candidate) -> float:
    """Σ TextLength(n) × FontSize(n)²: the area that the items take."""
    return sum(
        (len(lead.text) + len(lead.rest)) * lead.line.lead.size**2 for lead in candidate.leads
    )
