"""The settings that change what is read from a page."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Self

from topkcrawl.config import DEFAULT_MIN_CONFIDENCE, Config
from topkcrawl.errors import BadInput
from topkcrawl.extraction.judge.settings import Judge
from topkcrawl.extraction.rules.file import read_rules
from topkcrawl.extraction.rules.rule import Rule

if TYPE_CHECKING:
    from topkcrawl.extraction.models.trained import Models


@dataclass(frozen=True)
class Options:
    min_confidence: float = DEFAULT_MIN_CONFIDENCE
    ranker: str = "learned"
    knowledge: Path | None = None  # a CSV file of (concept, instance) pairs
    # A folder that `topkcrawl train` wrote, or the models themselves. None is the shipped ones.
    models: "Path | Models | None" = None
    partial: bool = False  # whether a part of a list is given, as not complete
    rules: tuple[Rule, ...] = ()
    currency: str | None = None  # what a shared sign such as "$" means, unless the page says
    judge: Judge | None = None
    is_thorough: bool = False  # whether unlikely candidates are wanted too. It is no setting.

    @classmethod
    def from_config(cls, config: Config) -> Self:
        return cls(
            min_confidence=config.min_confidence,
            ranker=config.ranker,
            knowledge=config.knowledge,
            models=config.models,
            partial=config.partial,
            rules=saved_rules(config),
            currency=config.currency,
            judge=Judge.from_config(config),
        )

    def digests(self) -> dict[str, str]:
        """A hash of each option that is not at its default, by the name of its setting.

        Files count by their content, so the hashes are the same on any machine.
        """
        defaults = vars(Options())
        return {
            f"TOPK_{name.upper()}": sha256(_content(value)).hexdigest()[:16]
            for name, value in vars(self).items()
            if value != defaults[name] and name != "is_thorough"
        }


def _content(value: object) -> bytes:
    if not isinstance(value, Path):
        return repr(value).encode()
    files = sorted(value.glob("*.*z")) if value.is_dir() else [value]  # models are .gz and .npz
    return b"".join(file.read_bytes() for file in files)


def saved_rules(config: Config) -> tuple[Rule, ...]:
    """The user's rules, read anew each time so that a daemon needs no restart for a new one."""
    try:
        return read_rules(config.rules_file()) if config.has_rules() else ()
    except ValueError as error:
        raise BadInput(f"TOPK_RULES: {error}") from None
