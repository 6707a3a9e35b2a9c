"""Reads one address for the portal, behind the guard. It crawls, so it needs its own process."""

from contextlib import redirect_stderr
from dataclasses import dataclass, replace
from io import StringIO
from pathlib import Path
from typing import Any

from topkcrawl.config import Config
from topkcrawl.crawl.checks import prepare_settings
from topkcrawl.errors import BadInput
from topkcrawl.explain.explanation import Explanation
from topkcrawl.explain.fetch import crawl_page, source_of
from topkcrawl.explain.screenshot import NoScreenshot, take_screenshot
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.extraction.rules.file import save_rule
from topkcrawl.extraction.rules.rule import Rule, rule_like
from topkcrawl.extraction.rules.teaching import NO_RULE, lasting_rule, remark_on
from topkcrawl.items import Source
from topkcrawl.settings import project_settings


@dataclass
class Reading:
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


def read_address(url: str, names: list[str], changes: dict[str, str], folder: Path) -> Reading:
    """`changes` are settings, and `folder` is for scratch files."""
    settings = project_settings()
    fixed = {"PUBLIC_ADDRESSES_ONLY": True, "LOG_ENABLED": False, "ITEM_PIPELINES": {}}
    settings.setdict(changes | fixed, priority="cmdline")
    try:
        config = Config.from_settings(settings)
        options = Options.from_config(config)
        if names:  # the crawl learns them as it does any rule
            save_rule(folder / "names.toml", rule_like(names))
            settings.set("TOPK_RULES", str(folder / "names.toml"), priority="cmdline")
        prepare_settings(settings)
        with redirect_stderr(StringIO()):
            crawled = crawl_page(url, settings)
    except BadInput as error:
        return Reading(url, problem=str(error))
    if not crawled.page:
        return Reading(url, problem=crawled.failure.partition(f"{url}: ")[2] or crawled.failure)
    source = source_of(crawled.page, crawled.item)
    reading = Reading(source.url)
    explanation = _mended(reading, source, names, options) if names else None
    explanation = explanation or Explanation.on(source, options)
    reading.verdict = explanation.verdict
    reading.record = explanation.record.to_dict() if explanation.record else None
    try:
        reading.jpeg = take_screenshot(explanation, crawled.page, settings).jpeg
    except NoScreenshot as why:
        reading.no_screenshot = str(why)
    return reading


def _mended(
    reading: Reading, source: Source, names: list[str], options: Options
) -> Explanation | None:
    """The page as later crawls will read it. None, with the cause noted, if no rule was learned."""
    named = Explanation.on(source, replace(options, rules=(rule_like(names),)))
    if not named.record:
        reading.not_mended = (named.refusal and named.refusal.why) or named.verdict
    elif rule := lasting_rule(named):
        reading.rule, reading.remark = rule, remark_on(named.record)
        options = replace(options, rules=(rule,))
        reading.mended = Provenance.of(source, options), options
        return Explanation.on(source, options)
    else:
        reading.not_mended = NO_RULE
    return None
