"""Fits the ranker: on each page, a softmax over the candidates and "no list"."""

from collections.abc import Callable, Sequence
from typing import Any

import lightgbm
import numpy as np

from topkcrawl.extraction.models.forest import Floats, Forest
from topkcrawl.extraction.ranking.ranker import fixed_score
from topkcrawl.training.boosting import COMMON, as_forest, stacked
from topkcrawl.training.sample import Sample

# The ranker is the mean of these three, which err on different pages.
RANKERS = (
    {"max_depth": 4, "learning_rate": 0.06, "feature_fraction": 0.25, "num_iterations": 500},
    {"max_depth": 3, "learning_rate": 0.1, "feature_fraction": 0.15, "num_iterations": 500},
    {"learning_rate": 0.15, "feature_fraction": 0.2, "lambda_l2": 30, "num_iterations": 400},
)
# What we know without data: more of these never makes a candidate less likely, or more.
RISING = (
    "count_match", "p_score", "v_score", "steady", "coverage", "likeness", "twin", "declared",
    "mean_chance", "weakest", "size", "title_ranking", "distinct", "after_headline",
    "highest_is_size", "name_header", "in_picture", "title_plural", "text_share", "same_markup",
    "titled", "announced", "class_hint", "rank_column", "sorted", "item_words", "item_words_first",
    "item_words_last", "title_words",
)  # fmt: skip
FALLING = (
    "regret", "strongest_left", "chance_left", "closing", "method", "bonus", "part", "award_only",
    "navigation", "aside", "comments", "caption", "numbered_left_out", "coverage_behind",
    "size_behind", "above_closing", "above_method", "widest_numbered", "widest_exact",
    "falls_short", "in_picture_among", "distinct_among", "class_hint_among", "likeness_before",
    "likeness_after", "chronological", "is_listing", "hidden", "name_header_among",
)  # fmt: skip


def fit_ranker(samples: Sequence[Sample], seed: int) -> Forest:
    names, rows = stacked(samples)
    start = np.concatenate([fixed_score(sample.features) for sample in samples])
    directions = [(name in RISING) - (name in FALLING) for name in names]
    settings = COMMON | {"min_data_in_leaf": 15, "monotone_constraints": directions}
    settings["objective"] = _softmax_objective(samples)
    data = lightgbm.Dataset(rows, np.zeros(len(rows)), init_score=start, free_raw_data=False)
    boosters = [
        lightgbm.train(settings | own | {"seed": seed + at}, data) for at, own in enumerate(RANKERS)
    ]
    return as_forest(boosters, names)


def _softmax_objective(samples: Sequence[Sample]) -> Callable[[Any, Any], tuple[Floats, Floats]]:
    """On each page the right candidates should win, or "no list" where there are none."""
    sizes = np.array([len(sample.right) for sample in samples])
    page = np.repeat(np.arange(len(samples)), sizes)
    right = np.concatenate([sample.right for sample in samples])
    weight = np.array([sample.weight for sample in samples])[page]

    def objective(scores: Floats, _: object) -> tuple[Floats, Floats]:
        odds = np.exp(np.clip(scores, -40, 40)) * (right >= 0)
        chance = odds / (1 + np.bincount(page, odds))[page]
        wanted = odds * (right == 1)
        wanted /= np.maximum(np.bincount(page, wanted), 1e-300)[page]
        return weight * (chance - wanted), weight * np.maximum(chance * (1 - chance), 1e-4)

    return objective
