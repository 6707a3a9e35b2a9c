"""Parses robots.txt with Protego, but picks our group by its whole name, as RFC 9309 says.

Protego takes a group for `top` as one for `topkcrawl`, and misses one for `topkcrawl/0.1`.
"""

import re
from typing import Self

from scrapy.crawler import Crawler
from scrapy.robotstxt import ProtegoRobotParser

from topkcrawl.crawl.middlewares.robots import robot_name

# In each spelling that Protego accepts.
USER_AGENT_LINE = re.compile(r"\s*user(?:-|\s*)agent[\s:]+([^#]*)", re.IGNORECASE)
PRODUCT_TOKEN = re.compile(r"[\w-]+")
ANOTHER_ROBOT = "another-robot"


class WholeNameParser(ProtegoRobotParser):
    @classmethod
    def from_crawler(cls, crawler: Crawler, robotstxt_body: bytes) -> Self:
        own_names = PRODUCT_TOKEN.findall(robot_name(crawler.settings).lower())
        lines = robotstxt_body.decode("utf-8-sig", errors="ignore").splitlines()
        text = "\n".join(_with_plain_name(line, own_names) for line in lines)
        return super().from_crawler(crawler, text.encode())


def _with_plain_name(line: str, own_names: list[str]) -> str:
    """Rewrites a User-agent line so that it names us exactly, or `*`, or a robot unlike us."""
    if not (found := USER_AGENT_LINE.match(line)):
        return line
    if found[1].split()[:1] == ["*"]:
        return "User-agent: *"
    token = PRODUCT_TOKEN.search(found[1].lower())
    return f"User-agent: {token[0] if token and token[0] in own_names else ANOTHER_ROBOT}"
