"""The two scores of the published method, for each run of members."""

import numpy as np

from topkcrawl.extraction.candidates.members import Members
from topkcrawl.extraction.knowledge import Instances
from topkcrawl.extraction.models.forest import Floats


def p_scores(members: Members, instances: Instances) -> Floats:
    """(1/k) Σ LMI(n) / Len(n): how much of each item's text is a known instance of the concept."""
    if not instances:
        return np.zeros(len(members.sizes))
    leads = members.traits.wording.leads
    shares = np.zeros(len(leads))
    for row in set(members.rows.tolist()):
        longest, words = instances.longest_match(leads[row].text)
        if longest:
            shares[row] = longest / words
    return members.mean(shares[members.rows])


def v_scores(members: Members) -> Floats:
    """Σ TextLength(n) × FontSize(n)²: the area that the items take."""
    lengths = np.array([len(lead.text) + len(lead.rest) for lead in members.traits.wording.leads])
    areas = lengths[members.rows] * members.traits.size[members.index] ** 2
    areas *= 1 - members.features["hidden"]
    return np.asarray(np.add.reduceat(areas, members.firsts))
