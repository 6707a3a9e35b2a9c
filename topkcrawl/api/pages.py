"""`topkcrawl.extract()` and `topkcrawl.fetch()`: the list in some HTML, or at a URL."""

import logging
import warnings
from collections.abc import Iterable, Mapping
from contextlib import closing, redirect_stderr
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from topkcrawl.api.errors import FetchError
from topkcrawl.api.lists import RankedList
from topkcrawl.api.process import ChildEnded, ChildProcess
from topkcrawl.config import DEFAULT_MIN_CONFIDENCE
from topkcrawl.errors import BadInput, NoList
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.rules.rule import Rule, rule_like
from topkcrawl.items import Source
from topkcrawl.messages import masked
from topkcrawl.urls import typed_url

logger = logging.getLogger(__name__)

# A page that is skipped for one of these may well have a list.
FAULTS = ("error", "out_of_memory", "pipeline_error", "too_slow", "worker_died")


def extract(
    html: str,
    url: str = "",
    *,
    min_confidence: float | None = None,
    like: Iterable[str] = (),
    partial: bool = False,
) -> RankedList | None:
    """The list that a page announces, or None. Nothing is fetched or rendered: see `fetch`.

    `url` is the page's address, against which its links are resolved. With `like`, the names of
    some items, it is the list that holds them, whatever the title, confidence or completeness.
    With `partial`, a part of a list is given too, as not complete.
    """
    from topkcrawl.extraction.steps import extract_lists  # slow to load, and `fetch` needs none

    if not isinstance(html, str):
        raise TypeError(f"html must be str, not {type(html).__name__}: decode it first")
    if "<" not in html and len(html.split(maxsplit=1)) == 1 and typed_url(html.strip()):
        advice = "extract() takes a page's HTML, and this is an address: use topkcrawl.fetch(url)"
        warnings.warn(advice, stacklevel=2)
        return None
    least = DEFAULT_MIN_CONFIDENCE if min_confidence is None else min_confidence
    options = Options(least, partial=partial, rules=rules_like(like))
    try:
        return RankedList(**vars(extract_lists(Source(url, html), options)[0]))
    except NoList:
        return None


def fetch(
    url: str,
    *,
    min_confidence: float | None = None,
    like: Iterable[str] = (),
    partial: bool | None = None,
    settings: Mapping[str, Any] | None = None,
) -> RankedList | None:
    """The list at an address, as `topkcrawl extract URL` gives it, or None if there is none.

    It obeys robots.txt, renders the page and follows the list's later pages, and stores nothing.
    `like` takes the names of some items, `partial` accepts a part of a list, and `settings` are
    those of `-s`. Raises FetchError, or ValueError for a bad address or setting.
    """
    if not isinstance(url, str):
        raise TypeError(f"url must be str, not {type(url).__name__}")
    if not (address := typed_url(url.strip())):
        shown = masked(repr(url[:80]), is_malformed=True)
        raise ValueError(f"{shown} is no http or https address; topkcrawl.extract() takes HTML")
    named = {"TOPK_MIN_CONFIDENCE": min_confidence, "TOPK_PARTIAL": partial}
    changes = dict(settings or {}) | {k: v for k, v in named.items() if v is not None}
    with TemporaryDirectory() as folder, closing(ChildProcess()) as child:
        try:
            record = child.call(_crawl, address, changes, rules_like(like), Path(folder))
        except ChildEnded as error:
            raise FetchError(f"could not fetch {masked(address)}: {error}") from None
    return RankedList.from_dict(record) if record else None


def rules_like(like: Iterable[str]) -> tuple[Rule, ...]:
    names = [like] if isinstance(like, str) else list(like or ())
    return (rule_like(names),) if names else ()


def _crawl(
    url: str, changes: dict[str, Any], rules: tuple[Rule, ...], folder: Path
) -> dict[str, Any] | None:
    """Runs in the child."""
    from topkcrawl.crawl.checks import prepare_settings
    from topkcrawl.explain.fetch import crawl_page
    from topkcrawl.extraction.rules.file import save_rule
    from topkcrawl.settings import project_settings

    settings = project_settings()
    settings.setdict({"LOG_ENABLED": "LOG_FILE" in changes} | changes, priority="cmdline")
    for rule in rules:  # the crawl learns the names as it does any rule
        save_rule(folder / "rules.toml", rule)
        settings.set("TOPK_RULES", str(folder / "rules.toml"), priority="cmdline")
    try:
        prepare_settings(settings)
        with redirect_stderr(StringIO()):  # what a command would print is raised below
            crawled = crawl_page(url, settings)
    except BadInput as error:
        raise ValueError(str(error)) from None
    if crawled.status or not crawled.page:
        raise FetchError(masked(crawled.failure))
    if not crawled.item:
        if fault := next((reason for reason in FAULTS if reason in crawled.skipped), None):
            raise FetchError(f"could not read {masked(url)}: {fault.replace('_', ' ')}")
        if "incomplete" in crawled.skipped:
            logger.warning("%s gave only a part of its list; partial=True returns it", masked(url))
    return dict(crawled.item) if crawled.item else None
