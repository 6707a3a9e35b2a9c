"""Scores the candidates of a page against each other, and against "no list"."""

from typing import NamedTuple

import numpy as np

from topkcrawl.extraction.candidates.leads import Candidate
from topkcrawl.extraction.candidates.wording import key_of
from topkcrawl.extraction.knowledge import Instances
from topkcrawl.extraction.models.forest import Features, Floats, Forest
from topkcrawl.extraction.ranking.scores import p_score

# Fixed weights, in log-odds. Saved pages have no stylesheets and few known instances, so they
# cannot teach what these two are worth; the trees learn everything else around them.
P_WEIGHT = 4.0
V_WEIGHT = 1.0
# Training hides or falsifies the count of many lists, far more than real pages do. This undoes
# that shift in the prior, for lists of the stated length and against the others.
PRIOR_CORRECTION = (0.4, -0.2)
SAME_NAMES = 0.9
OBVIOUS_CONFIDENCE = 0.99


class Scored(NamedTuple):
    candidate: Candidate
    confidence: float
    p: float
    v: float
    chance: float = 0  # its own, before it is pooled with those of candidates that agree
    section: str | None = None  # its heading, where it is one of the page's several lists


def fixed_score(features: Features) -> Floats:
    return P_WEIGHT * features["p_score"] + V_WEIGHT * features["v_score"]


def rank_learned(candidates: list[Candidate], features: Features, model: Forest) -> list[Scored]:
    """Best first. Confidence is a softmax in which "no list" scores zero."""
    scores = fixed_score(features) + model.score(features)
    scores += np.where(features["count_match"] > 0, *PRIOR_CORRECTION)
    chances = np.exp(scores - np.logaddexp.reduce(np.append(scores, 0)))
    likely = np.flatnonzero(chances > 0.005).tolist()
    confidences = chances.copy()
    # A contents list and the sections that it names are one answer, so they pool their chances.
    for a in likely:
        agreeing = [b for b in likely if a == b or same_names(candidates[a], candidates[b])]
        confidences[a] = chances[agreeing].sum()
    return _sorted(candidates, features, confidences, chances)


def rank_obvious(
    obvious: Candidate, candidates: list[Candidate], instances: Instances
) -> list[Scored]:
    """The obvious list, and then the other candidates, unscored."""
    p = p_score(obvious.leads, instances)
    others = (Scored(other, 0, 0, 0) for other in candidates if other is not obvious)
    return [Scored(obvious, OBVIOUS_CONFIDENCE, p, 1, OBVIOUS_CONFIDENCE), *others]


def plain_score(features: Features) -> Floats:
    """The published method: P-score + V-score, from 0.5 to 1, for whole clusters of k items."""
    is_whole = features["from_whole"] + features["from_list"] + features["from_table"] > 0
    exact = is_whole & (features["count_match"] > 0)
    v = features["v_score"] / max(features["v_score"][exact].max(initial=0), 1e-9)
    return np.where(exact, 0.5 + (features["p_score"] + v) / 4, 0)


def rank_plain(candidates: list[Candidate], features: Features) -> list[Scored]:
    return _sorted(candidates, features, plain_score(features), np.ones(len(candidates)))


def same_names(a: Candidate, b: Candidate) -> bool:
    """Whether two candidates give nearly the same items in the same order."""
    if len(a.leads) != len(b.leads):
        return False
    others = 0
    for x, y in zip(a.leads, b.leads, strict=True):
        others += x.line is not y.line and key_of(x.text)[:2] != key_of(y.text)[:2]
        if len(a.leads) - others < SAME_NAMES * len(a.leads):
            return False
    return True


def _sorted(
    candidates: list[Candidate], features: Features, confidences: Floats, chances: Floats
) -> list[Scored]:
    scores = np.array([confidences, features["p_score"], features["v_score"], chances]).T.tolist()
    tiebreak = chances * (features["coverage"] + 0.02)
    order = np.lexsort((-tiebreak, -confidences.round(6))).tolist()
    return [Scored(candidates[at], *scores[at]) for at in order]
