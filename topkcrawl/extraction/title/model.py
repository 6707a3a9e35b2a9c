"""Two logistic regressions over n-grams: is this number the count, is this word a ranking."""

import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from topkcrawl.extraction.models.weights import log_odds, save_weights, unpack_weights

FILE_NAME = "title.json.gz"


@dataclass(frozen=True, eq=False)
class TitleModel:
    count_weights: dict[str, float]
    ranking_weights: dict[str, float]

    def count_probability(self, features: list[str]) -> float:
        return _probability(self.count_weights, features)

    def ranking_probability(self, features: list[str]) -> float:
        return _probability(self.ranking_weights, features)

    def save(self, folder: Path) -> None:
        save_weights(
            {"count": self.count_weights, "ranking": self.ranking_weights}, folder / FILE_NAME
        )

    @staticmethod
    def load(folder: Path | None = None) -> "TitleModel":
        """The model saved in `folder`, or the shipped one."""
        if folder is None:
            return _shipped()
        try:
            return _unpack((folder / FILE_NAME).read_bytes())
        except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{folder / FILE_NAME} is no title model: {error}") from error


@cache
def _shipped() -> TitleModel:
    return _unpack((files("topkcrawl.extraction.models") / FILE_NAME).read_bytes())


def _unpack(packed: bytes) -> TitleModel:
    stored = unpack_weights(packed)
    return TitleModel(stored["count"], stored["ranking"])


def _probability(weights: dict[str, float], features: list[str]) -> float:
    return (1 + math.tanh(log_odds(weights, features) / 2)) / 2
