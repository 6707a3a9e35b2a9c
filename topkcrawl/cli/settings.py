"""Reads a command's settings from the environment, and from its -s and --render."""

import argparse
from typing import TYPE_CHECKING

from topkcrawl.errors import BadInput
from topkcrawl.settings import project_settings

if TYPE_CHECKING:
    from scrapy.settings import Settings


def add_settings_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--render", action="store_true", help="run saved pages in the browser, offline")
    add("-s", "--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")


def given_changes(options: argparse.Namespace) -> dict[str, str]:
    changes = {"TOPK_RENDER": "always"} if options.render else {}
    for assignment in options.set:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise BadInput(f"-s takes NAME=VALUE, not {assignment!r}")
        changes[name] = value
    return changes


def given_settings(options: argparse.Namespace, *, check: bool = True) -> "Settings":
    """The project's settings with the changes. This loads Scrapy."""
    from topkcrawl.crawl.checks import prepare_settings

    settings = project_settings()
    settings.setdict(given_changes(options), priority="cmdline")
    if check:
        prepare_settings(settings)
    return settings
