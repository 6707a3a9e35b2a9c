"""Refuses a bad setting before anything is fetched."""

import math
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

from scrapy.settings import BaseSettings, Settings, default_settings
from w3lib.url import file_uri_to_path

from topkcrawl.config import PREFIX, Config, guard_mode
from topkcrawl.errors import BadInput
from topkcrawl.extraction.judge.settings import Judge
from topkcrawl.extraction.knowledge import Knowledge
from topkcrawl.extraction.models.trained import load_entry_model, load_models, load_role_model
from topkcrawl.extraction.options import saved_rules
from topkcrawl.files.atomic import check_replaceable, check_writable
from topkcrawl.network.cookies import read_login

LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")


def prepare_settings(settings: Settings) -> None:
    """Check the settings, and keep the console for progress and warnings."""
    check_settings(settings)
    if not settings["LOG_FILE"]:
        settings.set("LOG_LEVEL", "WARNING", priority="project")
    level = str(settings["LOG_LEVEL"]).upper()
    if level not in LOG_LEVELS:
        raise BadInput(f"LOG_LEVEL must be one of {', '.join(LOG_LEVELS)}, not {level!r}")
    settings.set("LOG_LEVEL", level, priority="cmdline")
    if skipped := Config.from_settings(settings).skipped:
        check_writable(skipped)
    for key, options in settings.getdict("FEEDS").items():
        if (uri := str(key)).startswith("file:") or ":" not in uri:
            path = Path(file_uri_to_path(uri) if uri.startswith("file:") else uri)
            check_writable(path)
            if options.get("overwrite"):
                check_replaceable(path)


def check_settings(settings: BaseSettings) -> None:
    """Refuse a mistyped name or value now, where it would be ignored or raise mid-crawl."""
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
    for name, value in settings.items():
        if name.startswith(PREFIX) and name not in known:
            closest = get_close_matches(name, known, n=1, cutoff=0)[0]
            raise BadInput(f"{name} is not a setting; the closest is {closest}")
        default = vars(default_settings).get(name)
        if isinstance(value, str) and isinstance(default, int | float):
            _check_scrapy_value(settings, name, default)
    if config.cookies and not settings.getbool("COOKIES_ENABLED", True):
        raise BadInput("TOPK_COOKIES needs COOKIES_ENABLED")


def _check_loads(name: str, path: Path | None, load: Callable[[Path], object]) -> None:
    try:
        if path:
            load(path)
    except (OSError, ValueError) as error:
        raise BadInput(f"{name}: {error}") from None


def _check_scrapy_value(settings: BaseSettings, name: str, default: float) -> None:
    is_switch = isinstance(default, bool) or name.endswith("_ENABLED")
    try:
        valid = math.isfinite(settings.getbool(name) if is_switch else settings.getfloat(name))
    except ValueError:
        valid = False
    if not valid:
        expected = "0 or 1" if is_switch else "a number"
        raise BadInput(f"{name} must be {expected}, not {settings[name]!r}")
