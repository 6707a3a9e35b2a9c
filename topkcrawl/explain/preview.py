"""Reads one URL for the portal's preview: its list, the verdict, a screenshot, and any new rule."""

from dataclasses import dataclass, field, replace
from typing import Any

from topkcrawl.crawl.aliases import lasting_address
from topkcrawl.crawl.one_url import fetch_page, options_for, quiet_settings
from topkcrawl.errors import BadInput, FetchError, NoList
from topkcrawl.explain.explanation import Explanation
from topkcrawl.explain.screenshot import NoScreenshot, take_screenshot
from topkcrawl.extraction.guesses import in_short
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.extraction.rules.rule import Rule
from topkcrawl.extraction.rules.teaching import NO_RULE, lasting_rule, remark_on, wanted_list


@dataclass
class PreviewResult:
    url: str  # after permanent redirects
    reached: str = ""  # after all
    problem: str = ""  # why the page could not be fetched
    verdict: str = ""
    record: dict[str, Any] | None = None
    others: list[str] = field(default_factory=list)  # the page's other lists, in short
    guesses: list[str] = field(default_factory=list)
    jpeg: bytes = b""
    no_screenshot: str = ""  # why
    rule: Rule | None = None  # what the names taught, still to be saved
    remark: str = ""
    mended: tuple[Provenance, Options] | None = None  # how the record was read with that rule
    not_mended: str = ""  # why


def preview_url(
    url: str, names: list[str], pick: int | None, changes: dict[str, str]
) -> PreviewResult:
    """Runs in a reader's process, always behind the strict guard. `changes` are settings.

    With `names`, or the number of a guess in `pick`, it also learns a rule for that list.
    """
    try:
        settings = quiet_settings(changes | {"PUBLIC_ADDRESSES_ONLY": "1"})
        options = options_for(settings)
        asked = replace(options, rules=()) if pick else options_for(settings, names)
        page = fetch_page(url, settings, asked)
    except (BadInput, FetchError) as error:
        return PreviewResult(url, problem=str(error).removeprefix(f"could not fetch {url}: "))
    result = PreviewResult(lasting_address(page.response), page.source.url)
    try:
        wanted = wanted_list(page.source, asked, pick) if names or pick else None
    except NoList as refusal:
        result.not_mended = refusal.why or Explanation.on(page.source, asked).verdict
    else:
        if wanted and (rule := lasting_rule(wanted)):
            options = replace(options, rules=(rule,))  # as later crawls will read the page
            result.rule, result.remark = rule, remark_on(wanted.record)
            result.mended = Provenance.of(page.source, options), options
        elif wanted:
            result.not_mended = NO_RULE
    explanation = Explanation.on(page.source, options)
    result.verdict = explanation.verdict
    result.record = explanation.record.to_dict() if explanation.record else None
    result.others = [in_short(other.to_dict()) for other in explanation.other_records]
    result.guesses = [in_short(guess.to_dict()) for guess in explanation.guesses]
    try:
        result.jpeg = take_screenshot(explanation, page.response, settings).jpeg
    except NoScreenshot as why:
        result.no_screenshot = str(why)
    return result
