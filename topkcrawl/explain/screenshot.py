"""Photographs the page that was read, with its items outlined. None of its scripts run."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from lxml import etree
from playwright.async_api import Browser, Error, Playwright, async_playwright
from scrapy.http import TextResponse

from topkcrawl.candidates.awards import LINES_SEARCHED
from topkcrawl.config import Config
from topkcrawl.crawl.guard.browser import confining, context_options
from topkcrawl.crawl.guard.proxy import CheckingProxy
from topkcrawl.explain.explanation import Explanation
from topkcrawl.page.document import parse_html
from topkcrawl.page.limits import REFUSALS
from topkcrawl.rendering.browser import HOW_TO_INSTALL, NoBrowser, program
from topkcrawl.rendering.tab import VIEWPORT
from topkcrawl.rendering.visit import Visit

WIDTH, SCREEN_HEIGHT = VIEWPORT["width"], VIEWPORT["height"]
MAX_HEIGHT, MARGIN = 16_000, 300
MAX_OUTLINED = 1000
MARK = "data-topk-block"
ACCEPTED, REJECTED = "#0a7d4f", "#b45309"
# Each of these could run code, leave the page or open a connection of its own.
ACTIVE = ("script", "noscript", "iframe", "frame", "object", "embed", "meta", "video", "audio")
NO_NETWORK = "--host-resolver-rules=MAP * ~NOTFOUND"
STYLE = (
    "img { background: #8882 } :where(svg) { max-height: 3em } "
    "html, body { height: auto !important; overflow: visible !important }"
)


class NoScreenshot(Exception):
    """The message says why, for the report."""


@dataclass
class Screenshot:
    jpeg: bytes
    outlined: int


def take_screenshot(
    explanation: Explanation,
    response: TextResponse,
    config: Config,
    user_agent: str,
    *,
    is_guarded: bool = False,
) -> Screenshot:
    if config.render == "never":
        raise NoScreenshot("TOPK_RENDER is never, so no browser was started")
    if explanation.reason in REFUSALS:
        raise NoScreenshot("the page is too large")
    html, items = _marked(explanation)
    visit = Visit(response.replace(body=html, encoding="utf-8"), config.render_timeout, None)
    drawing = {
        "attribute": MARK,
        "items": items,
        "colour": ACCEPTED if explanation.record else REJECTED,
    }
    try:
        with asyncio.Runner(loop_factory=_new_loop) as runner:
            return runner.run(_photograph(visit, drawing, config, user_agent, is_guarded))
    except TimeoutError:
        raise NoScreenshot("the browser took longer than TOPK_RENDER_TIMEOUT") from None
    except Error as error:
        raise NoScreenshot(f"the browser failed ({error.message.splitlines()[0]})") from None


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":  # the kind that Scrapy chose there cannot start a process
        return asyncio.ProactorEventLoop()
    return asyncio.new_event_loop()


def _marked(explanation: Explanation) -> tuple[str, list[dict[str, Any]]]:
    """The page without its active parts, and the element and words of each item on it."""
    root = parse_html(explanation.extraction.source.html)
    if not len(root):
        raise NoScreenshot("the page is empty")
    items = []
    ranks = {lead: rank for rank, lead in enumerate(explanation.leads, 1)}
    for lead in sorted(ranks, key=lambda lead: lead.line.index)[:MAX_OUTLINED]:
        lines = explanation.extraction.survey.traits.page.lines
        # The name that an award stands for is on a line below it.
        below = lines[lead.line.index : lead.line.index + LINES_SEARCHED + 1] if lead.award else []
        element = next((line for line in below if lead.whole in line.text), lead.line).block.element
        tree = element.getroottree()
        # The others are on later pages, or in schema.org data alone.
        if tree.getroot() is lines[0].block.element.getroottree().getroot():
            for twin in root.findall(tree.getelementpath(element))[:1]:
                twin.set(MARK, twin.get(MARK) or str(ranks[lead]))
                items.append({"rank": ranks[lead], "block": twin.get(MARK), "text": lead.whole})
    for link in root.iter("link"):
        if link.get("rel", "").lower() != "stylesheet":
            link.attrib.clear()
    etree.strip_elements(root, *ACTIVE, with_tail=False)
    etree.SubElement(root, "style").text = STYLE
    return "<!DOCTYPE html>" + etree.tostring(root, method="html", encoding="unicode"), items


async def _photograph(
    visit: Visit, drawing: dict[str, Any], config: Config, user_agent: str, is_guarded: bool
) -> Screenshot:
    url = visit.response.url
    async with async_playwright() as playwright, _way_out(config, is_guarded) as way_out:
        flags = ["--disable-gpu", *config.browser_args, *[NO_NETWORK] * url.startswith("file:")]
        browser = await _launch(playwright, config, confining(flags) if is_guarded else flags)
        async with browser, asyncio.timeout(config.render_timeout):
            page = await browser.new_page(
                java_script_enabled=False,
                user_agent=user_agent,
                viewport={"width": WIDTH, "height": SCREEN_HEIGHT},
                **way_out,
            )
            await page.route("**", visit.route)  # loads what a crawl's render would, at most
            await page.goto(url, timeout=0)
            script = files(__package__).joinpath("outline.js").read_text(encoding="utf-8")
            drawn = await page.evaluate(script, drawing)
            top, bottom = _crop(drawn["spans"], drawn["height"])
            jpeg = await page.screenshot(
                type="jpeg",
                quality=70,
                full_page=True,
                clip={"x": 0, "y": top, "width": WIDTH, "height": bottom - top},
                timeout=0,
            )
    return Screenshot(jpeg, sum(top <= start < bottom for start, _ in drawn["spans"]))


@asynccontextmanager
async def _way_out(config: Config, is_guarded: bool) -> AsyncIterator[dict[str, Any]]:
    """The options that send a page's requests through the guard."""
    if not is_guarded:
        yield {}
        return
    (proxy := CheckingProxy(config.allowed_networks)).start()
    try:
        yield context_options(proxy)
    finally:
        await proxy.close()


def _crop(spans: list[list[int]], height: int) -> tuple[int, int]:
    """From the top of the page, or from just above a list that starts far down, to its end."""
    spans = [span for span in spans if 0 <= span[0] < height]
    if not spans:
        return 0, min(height, 2 * SCREEN_HEIGHT)
    first, last = min(start for start, _ in spans), max(end for _, end in spans)
    top = 0 if first < SCREEN_HEIGHT else first - MARGIN
    return top, min(height, last + MARGIN, top + MAX_HEIGHT)


async def _launch(playwright: Playwright, config: Config, flags: list[str]) -> Browser:
    try:
        path = program(playwright.chromium, config.browser_path)
        return await playwright.chromium.launch(executable_path=path, args=flags)
    except NoBrowser as error:
        raise NoScreenshot(str(error)) from None
    except Error as error:
        if "Executable doesn't exist" in error.message:
            raise NoScreenshot(f"no browser was found; {HOW_TO_INSTALL}") from None
        raise
