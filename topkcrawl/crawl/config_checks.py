"""Refuses a bad TOPK_ setting, or a bad file that one names. It needs no Scrapy."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from topkcrawl.config import PREFIX, Config, guard_mode
from topkcrawl.errors import BadInput
from topkcrawl.extraction.judge.settings import Judge
from topkcrawl.extraction.knowledge import Knowledge
from topkcrawl.extraction.models.trained import load_entry_model, load_models, load_role_model
from topkcrawl.extraction.options import saved_rules
from topkcrawl.network.cookies import read_login


def checked_config(settings: Mapping[Any, Any] | None = None) -> Config:
    """These settings over the environment's. Raises BadInput."""
    settings = settings or {}
    config = Config.from_settings(settings)
    _check_loads("TOPK_KNOWLEDGE", config.knowledge, Knowledge.load)
    _check_loads("TOPK_MODELS", config.models, load_models)
    _check_loads("TOPK_MODELS", config.models, load_entry_model)
    _check_loads("TOPK_MODELS", config.models, load_role_model)
    _check_loads("TOPK_COOKIES", config.cookies, read_login)
    saved_rules(config)
    Judge.from_config(config)
    guard_mode(settings)
    known = Config.names()
    for name in settings:
        if name.startswith(PREFIX) and name not in known:
            closest = get_close_matches(name, known, n=1, cutoff=0)[0]
            raise BadInput(f"{name} is not a setting; the closest is {closest}")
    return config


def _check_loads(name: str, path: Path | None, load: Callable[[Path], object]) -> None:
    try:
        if path:
            load(path)
    except (OSError, ValueError) as error:
        raise BadInput(f"{name}: {error}") from None
