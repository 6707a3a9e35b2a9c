"""The settings of a command that takes -s and --render."""

from scrapy.settings import Settings

from topkcrawl.crawl.checks import prepare_settings
from topkcrawl.errors import BadInput
from topkcrawl.settings import project_settings


def settings_with(assignments: list[str], *, render: bool) -> Settings:
    settings = assigned(assignments, render=render)
    prepare_settings(settings)
    return settings


def assigned(assignments: list[str], *, render: bool = False) -> Settings:
    """Not yet checked."""
    settings = project_settings()
    if render:
        settings.set("TOPK_RENDER", "always", priority="cmdline")
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise BadInput(f"-s takes NAME=VALUE, not {assignment!r}")
        settings.set(name, value, priority="cmdline")
    return settings
