"""Which judge to ask. A plain value, since it travels to the workers."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.extras import require


@dataclass(frozen=True)
class Judge:
    """Its repr names it in a list's provenance, so it shows only what can change an answer."""

    url: str | None = None  # of an OpenAI-compatible API. None is the local judge.
    model: str = ""
    key: str = field(default="", repr=False)
    answers: Path = field(default=Path(), repr=False)  # the folder that keeps the API's answers

    @classmethod
    def from_config(cls, config: Config) -> Self | None:
        """Raises BadInput if the judge that is named lacks something."""
        if config.judge == "none":
            return None
        if config.judge == "local":
            require("semantic")
            return cls()
        if not config.judge_model:
            raise BadInput("TOPK_JUDGE is an API, so TOPK_JUDGE_MODEL must name one of its models")
        if not (config.judge_key.isascii() and config.judge_key.isprintable()):
            raise BadInput("TOPK_JUDGE_KEY must be one line of ASCII characters")
        return cls(
            config.judge, config.judge_model, config.judge_key, config.data_folder() / "judge"
        )
