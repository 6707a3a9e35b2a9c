"""What the two forests share: their rows and settings for LightGBM, and its trees as arrays."""

from collections.abc import Mapping, Sequence
from typing import Any

import lightgbm
import numpy as np

from topkcrawl.extraction.models.forest import Floats, Forest
from topkcrawl.training.sample import Sample

DEPTH = 4
COMMON = {
    "max_depth": DEPTH, "num_leaves": 2**DEPTH, "max_bin": 63, "extra_trees": True,
    "deterministic": True, "force_col_wise": True, "num_threads": 1, "verbose": -1,
    "use_missing": False, "feature_pre_filter": False, "lambda_l2": 5,
}  # fmt: skip
CHANCES = {"objective": "binary", "seed": 0, "learning_rate": 0.05, "min_data_in_leaf": 5}


def stacked(samples: Sequence[Sample]) -> tuple[tuple[str, ...], Floats]:
    return samples[0].names, np.concatenate([sample.columns.T for sample in samples])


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


def fit_chances(
    rows: Sequence[Mapping[str, float]],
    right: Sequence[bool],
    weights: Sequence[float],
    directions: Mapping[str, int],
    trees: int,
    **settings: Any,
) -> Forest:
    """Trees for `Forest.chances`, which says how likely a row is right.

    `directions` has 1 or -1 for each feature that may only speak for a row, or only against it.
    """
    names = tuple(rows[0])
    table = np.array([[row[name] for name in names] for row in rows], float)
    data = lightgbm.Dataset(table, np.array(right), weight=np.array(weights))
    settings["monotone_constraints"] = [directions.get(name, 0) for name in names]
    settings = COMMON | CHANCES | settings
    return as_forest([lightgbm.train(settings, data, trees)], names)
