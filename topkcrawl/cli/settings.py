"""Reads a command's settings from the environment, and from its -s and --render."""

import argparse

from scrapy.settings import Settings

from topkcrawl.config import Config
from topkcrawl.crawl.checks import check_settings, prepare_settings
from topkcrawl.errors import BadInput
from topkcrawl.settings import project_settings


def add_settings_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--render", action="store_true", help="run saved pages in the browser, offline")
    add("-s", "--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")


def given_settings(options: argparse.Namespace, *, check: bool = True) -> Settings:
    settings = project_settings()
    if options.render:
        settings.set("TOPK_RENDER", "always", priority="cmdline")
    for assignment in options.set:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise BadInput(f"-s takes NAME=VALUE, not {assignment!r}")
        settings.set(name, value, priority="cmdline")
    if check:
        prepare_settings(settings)
    return settings


def checked_config() -> Config:
    """The environment's settings, once the files that they name have been checked too."""
    check_settings(project_settings())
    return Config.from_environment()
