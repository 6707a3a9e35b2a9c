"""What the two forests share: their rows and settings for LightGBM, and its trees as arrays."""

from collections.abc import Sequence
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
