"""The settings that change which list is read from a page."""

from dataclasses import dataclass
from hashlib import sha256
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

    def digests(self) -> dict[str, str]:
        """A hash of each option that is not at its default, by the name of its setting.

        Files count by their content, so the hashes are the same on any machine.
        """
        defaults = vars(Options())
        return {
            f"TOPK_{name.upper()}": sha256(_content(value)).hexdigest()[:16]
            for name, value in vars(self).items()
            if value != defaults[name]
        }


def _content(value: object) -> bytes:
    if not isinstance(value, Path):
        return repr(value).encode()
    files = sorted(value.glob("*.*z")) if value.is_dir() else [value]  # models are .gz and .npz
    return b"".join(file.read_bytes() for file in files)
