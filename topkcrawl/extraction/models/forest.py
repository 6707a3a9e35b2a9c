"""Gradient-boosted trees as plain arrays, so that models load without pickle or a trainer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topkcrawl.extraction.models.format import MODEL_FORMAT, check_format

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]
Features = dict[str, Floats]
ROWS_AT_ONCE = 128


@dataclass(frozen=True)
class Forest:
    """Complete binary trees in heap order: node i has children 2i + 1 and 2i + 2."""

    names: tuple[str, ...]
    feature: Ints  # (trees, inner nodes)
    threshold: Floats  # (trees, inner nodes); a larger value goes right
    leaf: Floats  # (trees, leaves)

    def score(self, features: Mapping[str, Floats]) -> Floats:
        columns = np.array([features[name] for name in self.names], dtype=float)
        parts = range(0, max(columns.shape[1], 1), ROWS_AT_ONCE)
        return np.concatenate([self._score(columns[:, at : at + ROWS_AT_ONCE]) for at in parts])

    def chances(self, rows: Sequence[Mapping[str, float]]) -> Floats:
        """The probability of each row, where the trees give log-odds."""
        columns = np.array([[row[name] for row in rows] for name in self.names], dtype=float)
        return np.asarray(1 / (1 + np.exp(-self._score(columns))))

    @cached_property
    def _tests(self) -> tuple[Ints, Floats, Ints]:
        """Each distinct feature and threshold, and which of these each node of each tree asks."""
        splits = np.stack([self.feature.T.ravel(), self.threshold.T.ravel()], axis=1)
        distinct, asked = np.unique(splits, axis=0, return_inverse=True)
        feature, threshold = distinct.T
        return (
            feature.astype(np.intp),
            threshold[:, None].copy(),
            asked.reshape(self.feature.T.shape),
        )

    def _score(self, columns: Floats) -> Floats:
        """Answers every test at once, which numpy does faster than following each row's path."""
        feature, threshold, asked = self._tests
        answers = (columns.take(feature, axis=0) > threshold).view(np.uint8).take(asked, axis=0)
        turns: list[NDArray[np.uint8]] = []
        reached = np.zeros(answers.shape[1:], dtype=np.uint8)
        for level in range(len(asked).bit_length()):
            nodes = answers[2**level - 1 : 2 ** (level + 1) - 1]
            for turn in turns:
                left, right = nodes[: len(nodes) // 2], nodes[len(nodes) // 2 :]
                nodes = left ^ ((left ^ right) & turn)
            turns.append(nodes[0])
            reached += reached + nodes[0]
        first_leaves = np.arange(0, self.leaf.size, self.leaf.shape[1])[:, None]
        return np.asarray(self.leaf.take(reached + first_leaves).sum(axis=0))

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            format=MODEL_FORMAT,
            names=self.names,
            feature=self.feature,
            threshold=self.threshold,
            leaf=self.leaf,
        )

    @classmethod
    def load(cls, path: Traversable, *, any_format: bool = False) -> "Forest":
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            if not any_format:
                check_format(int(arrays.get("format", 1)))
            names = tuple(map(str, arrays["names"]))
            return cls(names, arrays["feature"], arrays["threshold"], arrays["leaf"])
