"""Reads one URL for the portal's preview: its list, the verdict, a screenshot, and any new rule."""

from dataclasses import dataclass, replace
from typing import Any

from topkcrawl.crawl.one_url import fetch_page, options_for, quiet_settings
from topkcrawl.errors import BadInput, FetchError
from topkcrawl.explain.explanation import Explanation
from topkcrawl.explain.screenshot import NoScreenshot, take_screenshot
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.extraction.rules.rule import Rule
from topkcrawl.extraction.rules.teaching import NO_RULE, lasting_rule, remark_on


@dataclass
class PreviewResult:
    url: str  # after redirects
    problem: str = ""  # why the page could not be fetched
    verdict: str = ""
    record: dict[str, Any] | None = None
    jpeg: bytes = b""
    no_screenshot: str = ""  # why
    rule: Rule | None = None  # what the names taught, still to be saved
    remark: str = ""
    mended: tuple[Provenance, Options] | None = None  # how the record was read with that rule
    not_mended: str = ""  # why


def preview_url(url: str, names: list[str], changes: dict[str, str]) -> PreviewResult:
    """Runs in a reader's process, always behind the strict guard. `changes` are settings."""
    try:
        settings = quiet_settings(changes | {"PUBLIC_ADDRESSES_ONLY": "1"})
        options, with_names = options_for(settings), options_for(settings, names)
        page = fetch_page(url, settings, with_names)
    except (BadInput, FetchError) as error:
        return PreviewResult(url, problem=str(error).removeprefix(f"could not fetch {url}: "))
    result = PreviewResult(page.source.url)
    if names:
        named = Explanation.on(page.source, with_names)
        if not named.record:
            result.not_mended = (named.refusal and named.refusal.why) or named.verdict
        elif rule := lasting_rule(named):
            options = replace(options, rules=(rule,))  # as later crawls will read the page
            result.rule, result.remark = rule, remark_on(named.record)
            result.mended = Provenance.of(page.source, options), options
        else:
            result.not_mended = NO_RULE
    explanation = Explanation.on(page.source, options)
    result.verdict = explanation.verdict
    result.record = explanation.record.to_dict() if explanation.record else None
    try:
        result.jpeg = take_screenshot(explanation, page.response, settings).jpeg
    except NoScreenshot as why:
        result.no_screenshot = str(why)
    return result
