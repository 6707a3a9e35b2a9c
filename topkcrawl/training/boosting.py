"""Fits the two forests with LightGBM, and rewrites them as plain arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np

from topkcrawl.forest import Features, Floats, Forest
from topkcrawl.ranking.ranker import fixed_score

DEPTH = 4
COMMON = {
    "max_depth": DEPTH, "num_leaves": 2**DEPTH, "max_bin": 63, "extra_trees": True,
    "deterministic": True, "force_col_wise": True, "num_threads": 1, "verbose": -1,
    "use_missing": False, "feature_pre_filter": False, "lambda_l2": 5,
}  # fmt: skip
MEMBERS = {"learning_rate": 0.15, "feature_fraction": 0.3, "min_data_in_leaf": 20}
MEMBER_TREES = 150
# The ranker is the mean of these two, which err on different pages.
RANKERS = (
    {"max_depth": 4, "learning_rate": 0.06, "feature_fraction": 0.25, "num_iterations": 500},
    {"max_depth": 3, "learning_rate": 0.1, "feature_fraction": 0.15, "num_iterations": 500},
)
# What we know without data: more of these never makes a candidate less likely, or more.
RISING = (
    "count_match", "p_score", "v_score", "steady", "coverage", "likeness", "twin", "declared",
    "mean_chance", "weakest", "size", "title_ranking", "distinct", "after_headline",
    "highest_is_size", "name_header", "in_picture", "in_address", "title_plural",
    "text_share", "same_markup",
)  # fmt: skip
FALLING = (
    "regret", "strongest_left", "chance_left", "closing", "method", "bonus", "part", "award_only",
    "action", "navigation", "aside", "comments", "caption", "numbered_left_out", "beyond_numbered",
    "coverage_behind", "size_behind", "p_score_behind", "closing_last", "bonus_last",
    "above_closing", "above_method", "above_bonus", "above_part", "widest_numbered", "widest_exact",
    "falls_short", "priced", "dated", "says_title_first", "has_count_first",
    "size_among", "recurs_among",
    "in_picture_among", "in_address_among", "distinct_among", "p_score_among",
)  # fmt: skip


@dataclass
class Sample:
    """One page's rows. `right` is 1 for a right row, 0 for a wrong one and -1 for neither."""

    features: Features
    right: Floats
    weight: float
    is_real: bool = False  # the page as labelled, not a variant of it


def fit_members(samples: Sequence[Sample], seed: int) -> Forest:
    names, rows = _stacked(samples)
    right = np.concatenate([sample.right for sample in samples])
    # A chart of a thousand rows teaches no more than a list of thirty.
    weights = [np.full(len(s.right), s.weight * min(1, 30 / len(s.right))) for s in samples]
    data = lightgbm.Dataset(rows, right, weight=np.concatenate(weights))
    settings = COMMON | MEMBERS | {"objective": "binary", "seed": seed}
    return as_forest([lightgbm.train(settings, data, MEMBER_TREES)], names)


def fit_ranker(samples: Sequence[Sample], seed: int) -> Forest:
    names, rows = _stacked(samples)
    start = np.concatenate([fixed_score(sample.features) for sample in samples])
    directions = [(name in RISING) - (name in FALLING) for name in names]
    settings = COMMON | {"min_data_in_leaf": 15, "monotone_constraints": directions}
    settings["objective"] = _softmax_objective(samples)
    data = lightgbm.Dataset(rows, np.zeros(len(rows)), init_score=start, free_raw_data=False)
    boosters = [
        lightgbm.train(settings | own | {"seed": seed + at}, data) for at, own in enumerate(RANKERS)
    ]
    return as_forest(boosters, names)


def _stacked(samples: Sequence[Sample]) -> tuple[tuple[str, ...], Floats]:
    names = tuple(samples[0].features)
    columns = [np.concatenate([sample.features[name] for sample in samples]) for name in names]
    return names, np.column_stack(columns)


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


def as_forest(boosters: list[lightgbm.Booster], names: tuple[str, ...]) -> Forest:
    trees = [tree["tree_structure"] for b in boosters for tree in b.dump_model()["tree_info"]]
    inner = 2**DEPTH - 1
    feature = np.zeros((len(trees), inner), dtype=np.intp)
    threshold, leaf = np.zeros((len(trees), inner)), np.zeros((len(trees), inner + 1))

    def place(tree: int, at: int, node: dict[str, Any]) -> None:
        if at >= inner:
            leaf[tree, at - inner] = node["leaf_value"]
            return
        # A leaf above the last level fills every place below it.
        feature[tree, at] = node.get("split_feature", 0)
        threshold[tree, at] = node.get("threshold", 0)
        place(tree, 2 * at + 1, node.get("left_child", node))
        place(tree, 2 * at + 2, node.get("right_child", node))

    for tree, root in enumerate(trees):
        place(tree, 0, root)
    return Forest(names, feature, threshold, leaf / len(boosters))
