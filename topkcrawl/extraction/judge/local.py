"""TOPK_JUDGE=local: the sentence model, tuned to tell whether names are what a title announces.

We ship only its difference from the published weights, which scripts/train_judge.py learns.
"""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

import numpy

from topkcrawl.config import SENTENCE_MODEL
from topkcrawl.extraction.models.encoder import Encoder, Vectors
from topkcrawl.extraction.models.hub import folder_of
from topkcrawl.extraction.ranking.ranker import Scored

CHANGES = files("topkcrawl.extraction.models") / "judge.npz"
MAX_TITLE_CHARS, MAX_NAME_CHARS, MAX_NAMES = 80, 32, 5
WEIGHT = 0.3  # chosen on folds 0 to 3 of the corpus


def confidences(title: str, choices: Sequence[Scored]) -> list[float]:
    """Adds a share of the model's log-odds to the ranker's."""
    return [_revised(title, choice) for choice in choices]


def _revised(title: str, choice: Scored) -> float:
    text = as_text(title, [lead.text for lead in choice.candidate.leads])
    weighed = choice.confidence * math.exp(WEIGHT * log_odds(text))
    return weighed / (weighed + 1 - choice.confidence)


def as_text(title: str, names: Sequence[str]) -> str:
    """What the model reads: the title, and a few names from all along the list."""
    count = min(len(names), MAX_NAMES)
    spread = (names[at * (len(names) - 1) // max(count - 1, 1)] for at in range(count))
    return f"{title[:MAX_TITLE_CHARS]} → " + "; ".join(name[:MAX_NAME_CHARS] for name in spread)


@lru_cache(maxsize=1024)  # a crawl ranks a page more than once
def log_odds(text: str) -> float:
    encoder, learned = _model()
    return float(encoder.encode([text])[0] @ learned["head"] + learned["bias"])


@cache
def _model() -> tuple[Encoder, dict[str, Vectors]]:
    with CHANGES.open("rb") as file, numpy.load(file) as saved:
        learned = {name: saved[name].astype(numpy.float32) for name in saved.files}
    changed = [name.removesuffix(".up") for name in learned if name.endswith(".up")]
    changes = ((name, learned[f"{name}.up"] @ learned[f"{name}.down"]) for name in changed)
    return Encoder(folder_of(SENTENCE_MODEL), changes), learned
