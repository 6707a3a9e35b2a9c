"""The settings that change which list is read from a page."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from topkcrawl.rules.rule import Rule

if TYPE_CHECKING:
    from topkcrawl.trained import Models

DEFAULT_MIN_CONFIDENCE = 0.5
RANKERS = ("learned", "plain")


@dataclass(frozen=True)
class Options:
    min_confidence: float = DEFAULT_MIN_CONFIDENCE
    ranker: str = "learned"
    knowledge: Path | None = None  # a CSV file of (concept, instance) pairs
    # A folder that `topkcrawl train` wrote, or the models themselves. None is the shipped ones.
    models: "Path | Models | None" = None
    partial: bool = False  # whether a part of a list is given, as not complete
    rules: tuple[Rule, ...] = ()
