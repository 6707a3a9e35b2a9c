"""The two scores of the published method, for each run of members."""

import numpy as np

from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.candidates.members import Members
from topkcrawl.extraction.knowledge import Instances
from topkcrawl.extraction.models.forest import Floats


def p_score(leads: list[Lead], instances: Instances) -> float:
    """(1/k) Σ LMI(n) / Len(n): how much of each item's text is a known instance of the concept."""
    return sum(_known_share(lead, instances) for lead in leads) / len(leads) if instances else 0


def p_scores(members: Members, instances: Instances) -> Floats:
    """The P-score of each run. A lead that is in many is looked up once."""
    leads = members.traits.wording.leads
    shares = np.zeros(len(leads))
    for row in set(members.rows.tolist()) if instances else ():
        shares[row] = _known_share(leads[row], instances)
    return members.mean(shares[members.rows])


def _known_share(lead: Lead, instances: Instances) -> float:
    longest, words = instances.longest_match(lead.text)
    return longest and longest / words


def v_scores(members: Members) -> Floats:
    """Σ TextLength(n) × FontSize(n)²: the area that the items take."""
    lengths = np.array([len(lead.text) + len(lead.rest) for lead in members.traits.wording.leads])
    areas = lengths[members.rows] * members.traits.size[members.index] ** 2
    return np.asarray(np.add.reduceat(areas, members.firsts))
