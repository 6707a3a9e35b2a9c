"""Fits the two forests that find a listing's titles."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np

from topkcrawl.extraction.models.forest import Forest
from topkcrawl.local.entries.context_features import in_context, probabilities
from topkcrawl.training.boosting import COMMON, as_forest
from topkcrawl.training.listings.constraints import monotone_constraint
from topkcrawl.training.listings.samples import PageSample
from topkcrawl.training.sample import Sample

SETTINGS = {
    "objective": "binary", "learning_rate": 0.12, "feature_fraction": 0.2, "min_data_in_leaf": 30,
    "max_bin": 31, "bin_construct_sample_cnt": 20000,
}  # fmt: skip
LINE_TREES, TITLE_TREES = 400, 150
LINE_RUNS, TITLE_RUNS = 2, 3  # averaged, since one run's view of an odd page is partly chance
# Of a page's right lines and of its wrong ones: a long directory teaches no more than a short one.
FULL_RIGHT, FULL_WRONG = 8, 60
KEPT_RIGHT, KEPT_WRONG = 12, 40
# The first forest is surer of synthetic pages than of real ones, which the second must allow for.
REAL_IN_CONTEXT = 4


def fit_lines(samples: Sequence[Sample], seed: int) -> Forest:
    seeds = range(seed * LINE_RUNS, (seed + 1) * LINE_RUNS)
    return as_forest([_fit(samples, LINE_TREES, {"seed": own}) for own in seeds], samples[0].names)


def fit_titles(samples: Sequence[Sample], seed: int) -> Forest:
    names, seeds = samples[0].names, range(seed * TITLE_RUNS, (seed + 1) * TITLE_RUNS)
    constraints = {"monotone_constraints": [monotone_constraint(name) for name in names]}
    return as_forest(
        [_fit(samples, TITLE_TREES, constraints | {"seed": own}) for own in seeds], names
    )


def _fit(samples: Sequence[Sample], trees: int, settings: dict[str, Any]) -> lightgbm.Booster:
    random, rows, right, weights = np.random.default_rng(settings["seed"]), [], [], []
    for sample in samples:
        for value, full, kept in ((1, FULL_RIGHT, KEPT_RIGHT), (0, FULL_WRONG, KEPT_WRONG)):
            own = np.flatnonzero(sample.right == value)
            chosen = random.permutation(own)[: kept * (5 if sample.is_real else 1)]
            total = np.sqrt(full * min(len(own), full)) if value else min(len(own), full)
            rows.append(sample.columns[:, chosen].T)
            right.append(sample.right[chosen])
            weights.append(np.full(len(chosen), sample.weight * total / max(len(chosen), 1)))
    data = lightgbm.Dataset(
        np.concatenate(rows), np.concatenate(right), weight=np.concatenate(weights)
    )
    return lightgbm.train(COMMON | SETTINGS | settings, data, trees)


def with_context(page: PageSample, lines: Forest) -> Sample:
    own = page.rows.features
    own |= in_context(probabilities(lines, own, page.layout), page.layout)
    weight = page.rows.weight * (REAL_IN_CONTEXT if page.rows.is_real else 1)
    return Sample.of(own, page.rows.right, weight, is_real=page.rows.is_real)
