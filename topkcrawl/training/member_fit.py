"""Fits the forest that tells a cluster's items from its strangers."""

from collections.abc import Sequence

import lightgbm
import numpy as np

from topkcrawl.extraction.models.forest import Forest
from topkcrawl.training.boosting import COMMON, as_forest, stacked
from topkcrawl.training.sample import Sample

MEMBERS = {"learning_rate": 0.1, "feature_fraction": 0.2, "min_data_in_leaf": 20}
MEMBER_TREES = 300


def fit_members(samples: Sequence[Sample], seed: int) -> Forest:
    names, rows = stacked(samples)
    right = np.concatenate([sample.right for sample in samples])
    # A chart of a thousand rows teaches no more than a list of thirty.
    weights = [np.full(len(s.right), s.weight * min(1, 30 / len(s.right))) for s in samples]
    data = lightgbm.Dataset(rows, right, weight=np.concatenate(weights))
    settings = COMMON | MEMBERS | {"objective": "binary", "seed": seed}
    return as_forest([lightgbm.train(settings, data, MEMBER_TREES)], names)
