"""Refuses a bad setting before anything is fetched."""

import math
from pathlib import Path

from scrapy.settings import BaseSettings, Settings, default_settings
from w3lib.url import file_uri_to_path

from topkcrawl.config import Config
from topkcrawl.crawl.config_checks import checked_config
from topkcrawl.errors import BadInput
from topkcrawl.files.atomic import check_replaceable, check_writable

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
    config = checked_config(settings)
    for name, value in settings.items():
        default = vars(default_settings).get(name)
        if isinstance(value, str) and isinstance(default, int | float):
            _check_scrapy_value(settings, name, default)
    if config.cookies and not settings.getbool("COOKIES_ENABLED", True):
        raise BadInput("TOPK_COOKIES needs COOKIES_ENABLED")


def _check_scrapy_value(settings: BaseSettings, name: str, default: float) -> None:
    is_switch = isinstance(default, bool) or name.endswith("_ENABLED")
    try:
        valid = math.isfinite(settings.getbool(name) if is_switch else settings.getfloat(name))
    except ValueError:
        valid = False
    if not valid:
        expected = "0 or 1" if is_switch else "a number"
        raise BadInput(f"{name} must be {expected}, not {settings[name]!r}")
