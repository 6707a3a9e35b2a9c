"""Two logistic regressions over n-grams: is this number the count, is this word a ranking."""

import gzip
import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from topkcrawl.extraction.models.format import MODEL_FORMAT, check_format

FILE_NAME = "title.json.gz"
BIAS = ""


@dataclass(frozen=True, eq=False)
class TitleModel:
    count_weights: dict[str, float]
    ranking_weights: dict[str, float]

    def count_probability(self, features: list[str]) -> float:
        return _probability(self.count_weights, features)

    def ranking_probability(self, features: list[str]) -> float:
        return _probability(self.ranking_weights, features)

    def save(self, folder: Path) -> None:
        stored = {
            "format": MODEL_FORMAT,
            "count": self.count_weights,
            "ranking": self.ranking_weights,
        }
        text = json.dumps(stored, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE_NAME).write_bytes(gzip.compress(text.encode(), mtime=0))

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
    stored = json.loads(gzip.decompress(packed))
    check_format(stored["format"])
    return TitleModel(stored["count"], stored["ranking"])


def _probability(weights: dict[str, float], features: list[str]) -> float:
    total = weights.get(BIAS, 0.0) + sum([weights.get(feature, 0.0) for feature in features])
    return (1 + math.tanh(total / 2)) / 2
