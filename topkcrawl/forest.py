"""Gradient-boosted trees as plain arrays, so that models load without pickle or a trainer."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]
Features = dict[str, Floats]
ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class Forest:
    """Complete binary trees in heap order: node i has children 2i + 1 and 2i + 2."""

    names: tuple[str, ...]
    feature: Ints  # (trees, inner nodes)
    threshold: Floats  # (trees, inner nodes); a larger value goes right
    leaf: Floats  # (trees, leaves)

    def score(self, features: Mapping[str, Floats]) -> Floats:
        rows = np.column_stack([features[name] for name in self.names])
        parts = range(0, max(len(rows), 1), ROWS_AT_ONCE)
        return np.concatenate([self._score(rows[at : at + ROWS_AT_ONCE]) for at in parts])

    def _score(self, rows: Floats) -> Floats:
        trees, inner = self.feature.shape
        tree = np.arange(trees)
        row_start = np.arange(len(rows))[:, None] * rows.shape[1]
        node = np.zeros((len(rows), trees), dtype=np.intp)
        for _ in range(inner.bit_length()):
            at = node + tree * inner
            right = rows.take(self.feature.take(at) + row_start) > self.threshold.take(at)
            node = 2 * node + 1 + right
        return np.asarray(self.leaf.take(node - inner + tree * (inner + 1)).sum(axis=1))

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path, names=self.names, feature=self.feature, threshold=self.threshold, leaf=self.leaf
        )

    @classmethod
    def load(cls, path: Traversable) -> "Forest":
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            names = tuple(map(str, arrays["names"]))
            return cls(names, arrays["feature"], arrays["threshold"], arrays["leaf"])
