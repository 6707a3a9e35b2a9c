"""A fictional organisation's website, on a loopback port of its own."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from importlib.resources import files
from itertools import cycle, product
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

from django.utils.text import slugify
from jinja2 import Environment

from topkcrawl.demo.server import serve_pages
from topkcrawl.items import Source
from topkcrawl.portal.pictures import demo_servers

FILES = files("topkcrawl.portal.demo")
PAGE = Environment(autoescape=True).from_string((FILES / "page.html").read_text("utf-8"))
PICTURE = Environment().from_string((FILES / "picture.svg").read_text("utf-8"))
SECTIONS = ("offers", "news", "notices", "events", "shops", "departments")
FRESH_SHOWN = 2


def content(name: str) -> dict[str, Any]:
    return tomllib.loads((FILES / f"{name}.toml").read_text("utf-8"))


@dataclass
class Story:
    section: str
    title: str
    summary: str
    day: date | None

    @property
    def path(self) -> str:
        return f"/{self.section}/{slugify(self.title)}"


class Site:
    """Serves the sections of a `plan` from cities.toml, and any `list_pages`, by path."""

    def __init__(self, plan: dict[str, Any], timezone: str = "UTC", port: int = 0) -> None:
        self.plan, self.name, self.zone = plan, str(plan["name"]), ZoneInfo(timezone)
        self.sections = [section for section in SECTIONS if section in plan]
        self.fresh: list[Story] = []  # at the top of the first section
        self.list_pages: dict[str, str] = {}
        self._coming = self._fresh_stories()
        self._stories: dict[str, Story] = {}  # by path; a story's page outlives its teaser
        self.port = serve_pages(lambda path: self.page(path).encode(), port)
        self.url = f"http://127.0.0.1:{self.port}"
        demo_servers.add(("127.0.0.1", self.port))

    def change(self) -> None:
        self.fresh = [next(self._coming), *self.fresh][:FRESH_SHOWN]

    def source(self, path: str) -> Source:
        return Source(self.url + path, self.page(path))

    def page(self, path: str) -> str:
        if path.endswith(".svg"):
            return PICTURE.render(pick=Random(path).randrange)
        section = path.strip("/") or next(iter(self.sections), "")
        if section in self.sections:
            stories = [story for story in self.fresh if story.section == section]
            stories += [self._story(section, *row) for row in self.plan[section]]
            self._stories.update({story.path: story for story in stories})
            return PAGE.render(site=self, title=section.title(), stories=stories)
        if story := self._stories.get(path):
            return PAGE.render(site=self, title=story.title, stories=[story])
        return self.list_pages.get(path, "")

    def _story(self, section: str, title: str, summary: str, days: int | None = None) -> Story:
        today = datetime.now(self.zone).date()
        return Story(section, title, summary, None if days is None else today + timedelta(days))

    def _fresh_stories(self) -> Iterator[Story]:
        section, (title, summary) = self.sections[0], self.plan["fresh"]
        choices = list(product(*self.plan["varied"]))
        Random(self.name).shuffle(choices)
        for choice in cycle(choices):
            yield self._story(section, title.format(*choice), summary, int(section == "offers"))
