"""A fictional organisation's website, on a loopback port of its own."""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from itertools import cycle, product
from random import Random
from threading import Thread
from typing import Any
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener
from zoneinfo import ZoneInfo

from django.utils.text import slugify
from jinja2 import Environment

from topkcrawl.demo.replies import send
from topkcrawl.items import Source
from topkcrawl.portal.demo.pictures import picture

FILES = files("topkcrawl.portal.demo")
PAGE = Environment(autoescape=True).from_string((FILES / "page.html").read_text("utf-8"))
SECTIONS = ("offers", "news", "notices", "events", "shops", "departments")
PICTURED = ("offers", "news", "events")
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

    @property
    def has_picture(self) -> bool:
        return self.section in PICTURED


class Site:
    def __init__(self, plan: dict[str, Any], timezone: str = "UTC", port: int = 0) -> None:
        self.plan, self.name, self.zone = plan, str(plan["name"]), ZoneInfo(timezone)
        self.sections = [section for section in SECTIONS if section in plan]
        self.fresh: list[Story] = []  # at the top of the first section
        self.list_pages: dict[str, str] = {}
        self._coming = self._fresh_stories()
        self._stories: dict[str, Story] = {}  # by path; a story's page outlives its teaser
        self._server = _Server(self, port)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        Thread(target=self._server.serve_forever, daemon=True).start()

    def change(self) -> None:
        self.fresh = [next(self._coming), *self.fresh][:FRESH_SHOWN]

    def fetch(self, path: str) -> Source:
        with build_opener(ProxyHandler({})).open(self.url + path, timeout=30) as response:
            return Source(self.url + path, response.read().decode())

    def page(self, path: str) -> str | None:
        section = path.strip("/") or next(iter(self.sections), "")
        if section in self.sections:
            stories = [story for story in self.fresh if story.section == section]
            stories += [self._story(section, *row) for row in self.plan[section]]
            self._stories.update({story.path: story for story in stories})
            return PAGE.render(site=self, title=section.title(), stories=stories)
        if story := self._stories.get(path):
            return PAGE.render(site=self, title=story.title, stories=[story])
        return self.list_pages.get(path)

    def _story(self, section: str, title: str, summary: str, days: int | None = None) -> Story:
        today = datetime.now(self.zone).date()
        return Story(section, title, summary, None if days is None else today + timedelta(days))

    def _fresh_stories(self) -> Iterator[Story]:
        section, (title, summary) = self.sections[0], self.plan["fresh"]
        choices = list(product(*self.plan["varied"]))
        Random(self.name).shuffle(choices)
        for choice in cycle(choices):
            yield self._story(section, title.format(*choice), summary, int(section == "offers"))


class _Server(ThreadingHTTPServer):
    def __init__(self, site: Site, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.site = site


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        path = urlsplit(self.path).path
        is_picture = path.endswith(".svg")
        if not (text := picture(path) if is_picture else self.server.site.page(path)):
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        send(self, text.encode(), "image/svg+xml" if is_picture else "text/html")

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """The portal's terminal is for the bots' reports."""
