"""Logistic regressions over features that are words, as plain dictionaries."""

import gzip
import json
from itertools import repeat
from pathlib import Path

from topkcrawl.extraction.models.format import MODEL_FORMAT, check_format

Weights = dict[str, float]
BIAS = ""


def log_odds(weights: Weights, features: list[str]) -> float:
    return weights.get(BIAS, 0.0) + sum(map(weights.get, features, repeat(0.0)))


def save_weights(regressions: dict[str, Weights], path: Path) -> None:
    stored = {"format": MODEL_FORMAT} | regressions
    text = json.dumps(stored, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def unpack_weights(packed: bytes) -> dict[str, Weights]:
    stored = json.loads(gzip.decompress(packed))
    check_format(stored.pop("format"))
    return dict(stored)
