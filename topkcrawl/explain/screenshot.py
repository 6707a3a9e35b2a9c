"""Takes a screenshot of the page that was read, with its items outlined and no scripts."""

import asyncio
import sys
from contextlib import AsyncExitStack
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from lxml import etree
from playwright.async_api import Error
from scrapy.http import TextResponse
from scrapy.settings import Settings

from topkcrawl.config import Config
from topkcrawl.crawl.scope import POLICY
from topkcrawl.explain.explanation import Explanation
from topkcrawl.extraction.candidates.awards import LINES_SEARCHED
from topkcrawl.extraction.page.document import parse_html
from topkcrawl.extraction.page.limits import REFUSALS
from topkcrawl.network.policy import Policy
from topkcrawl.rendering.browser import BrowserProvider, NoBrowser
from topkcrawl.rendering.guard import BrowserGuard, ContextGuard, policy_for_page
from topkcrawl.rendering.sandbox import NoSandbox
from topkcrawl.rendering.tab import VIEWPORT
from topkcrawl.rendering.visit import Visit

WIDTH, SCREEN_HEIGHT = VIEWPORT["width"], VIEWPORT["height"]
MAX_HEIGHT, MARGIN = 16_000, 300
MAX_OUTLINED = 1000
MARK = "data-topk-block"
ACCEPTED, REJECTED = "#0a7d4f", "#b45309"
# Each of these could run code, leave the page or open a connection of its own.
ACTIVE = ("script", "noscript", "iframe", "frame", "object", "embed", "meta", "video", "audio")
STYLE = (
    "img { background: #8882 } :where(svg) { max-height: 3em } "
    "html, body { height: auto !important; overflow: visible !important }"
)


class NoScreenshot(Exception):
    """No screenshot could be taken. The message says why, for the report."""


@dataclass
class Screenshot:
    jpeg: bytes
    outlined: int


def take_screenshot(
    explanation: Explanation, response: TextResponse, settings: Settings
) -> Screenshot:
    config = Config.from_settings(settings)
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
            return runner.run(_photograph(visit, drawing, settings))
    except (NoBrowser, NoSandbox) as error:
        raise NoScreenshot(str(error)) from None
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
    root = parse_html(explanation.source.html)
    if not len(root):
        raise NoScreenshot("the page is empty")
    items = []
    ranks = {lead: rank for rank, lead in enumerate(explanation.leads, 1)}
    for lead in sorted(ranks, key=lambda lead: lead.line.index)[:MAX_OUTLINED]:
        lines = explanation.found.survey.page.lines if explanation.found else []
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


async def _photograph(visit: Visit, drawing: dict[str, Any], settings: Settings) -> Screenshot:
    url, request = visit.response.url, visit.response.request
    policy: Policy = request.meta[POLICY] if request else Policy.from_settings(settings)
    provider = BrowserProvider.from_settings(settings, ("--disable-gpu",))
    browser_guard = BrowserGuard(provider.config, is_strict=policy.mode == "strict")
    guard = ContextGuard(browser_guard, await policy_for_page(url, policy))
    async with AsyncExitStack() as at_end:
        at_end.push_async_callback(guard.close)
        at_end.push_async_callback(provider.close)
        async with await provider.launch_browser() as browser, asyncio.timeout(visit.timeout):
            provider.sandbox.check(visit.response)
            page = await browser.new_page(
                java_script_enabled=False,
                user_agent=settings["USER_AGENT"],
                viewport={"width": WIDTH, "height": SCREEN_HEIGHT},
                **guard.options,
            )
            await page.route("**", visit.route)  # loads what a crawl's render would, at most
            await guard.watch(page)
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


def _crop(spans: list[list[int]], height: int) -> tuple[int, int]:
    """The top and bottom of the picture: it holds the list, and the page's top if that is near."""
    spans = [span for span in spans if 0 <= span[0] < height]
    if not spans:
        return 0, min(height, 2 * SCREEN_HEIGHT)
    first, last = min(start for start, _ in spans), max(end for _, end in spans)
    top = 0 if first < SCREEN_HEIGHT else first - MARGIN
    return top, min(height, last + MARGIN, top + MAX_HEIGHT)
