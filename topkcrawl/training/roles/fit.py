"""Fits a logistic regression for each role."""

from collections import Counter
from collections.abc import Sequence

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from topkcrawl.extraction.content.roles.finding import FINDERS
from topkcrawl.extraction.models.trained import RoleModel
from topkcrawl.extraction.models.weights import BIAS, Weights
from topkcrawl.training.roles.labels import POINTS
from topkcrawl.training.roles.samples import RoleSample

INVERSE_PENALTY = 0.3
RIGHT_WEIGHT = 2.0
MIN_SITES = 3  # a feature of fewer teaches little about others
MIN_WEIGHT = 0.02

SiteSamples = tuple[str, float, list[RoleSample]]  # a page's site, its weight and its samples


def fit_roles(pages: Sequence[SiteSamples]) -> RoleModel:
    return RoleModel({role: _fit(role, pages) for role in (*FINDERS, *POINTS)})


def _fit(role: str, pages: Sequence[SiteSamples]) -> Weights:
    rows = [(site, weight, s) for site, weight, own in pages for s in own if s.role == role]
    sites = Counter(f for _, f in {(site, f) for site, _, s in rows for f in s.features})
    vectoriser = CountVectorizer(
        analyzer=list,
        lowercase=False,
        vocabulary=sorted(f for f, count in sites.items() if count >= MIN_SITES),
    )
    regression = LogisticRegression(
        C=INVERSE_PENALTY, solver="liblinear", class_weight={True: RIGHT_WEIGHT}, random_state=0
    )
    regression.fit(
        vectoriser.fit_transform([sample.features for *_, sample in rows]),
        [sample.is_right for *_, sample in rows],
        sample_weight=[weight for _, weight, _ in rows],
    )
    names = [BIAS, *vectoriser.get_feature_names_out()]
    weights = zip(names, [*regression.intercept_, *regression.coef_[0]], strict=True)
    return {name: round(float(weight), 2) for name, weight in weights if abs(weight) >= MIN_WEIGHT}
