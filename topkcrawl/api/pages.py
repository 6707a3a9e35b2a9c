"""`topkcrawl.extract()` and `topkcrawl.fetch()`: the list in some HTML, or at a URL."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from topkcrawl.api.lists import RankedList
from topkcrawl.api.readers import borrowed_reader
from topkcrawl.config import DEFAULT_MIN_CONFIDENCE, currency_code
from topkcrawl.errors import BadInput, FetchError, NoList
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.rules.rule import rule_like
from topkcrawl.items import Source
from topkcrawl.messages import masked
from topkcrawl.processes import ChildEnded
from topkcrawl.urls import typed_url


def extract(
    html: str,
    url: str = "",
    *,
    min_confidence: float | None = None,
    like: Iterable[str] = (),
    partial: bool = False,
    currency: str | None = None,
) -> RankedList | None:
    """The list that a page announces, or None. Nothing is fetched or rendered: see `fetch`.

    `url` is the page's address, against which its links are resolved. With `like`, the names of
    some items, it is the list that holds them, whatever the title, confidence or completeness.
    With `partial`, a part of a list is given too, as not complete. `currency` is the ISO 4217 code
    of a bare "$", where the page does not say.
    """
    from topkcrawl.extraction.steps import extract_lists  # slow to load, and `fetch` needs none

    if not isinstance(html, str):
        raise TypeError(f"html must be str, not {type(html).__name__}: decode it first")
    if "<" not in html and len(html.split(maxsplit=1)) == 1 and typed_url(html.strip()):
        advice = "extract() takes a page's HTML, and this is an address: use topkcrawl.fetch(url)"
        warnings.warn(advice, stacklevel=2)
        return None
    least = DEFAULT_MIN_CONFIDENCE if min_confidence is None else min_confidence
    rules = (rule_like(names),) if (names := _names(like)) else ()
    code = currency_code(currency) if currency else None
    options = Options(least, partial=partial, rules=rules, currency=code)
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
    try:
        with borrowed_reader(changes) as reader:
            records = reader.call(_fetch_lists, address, changes, _names(like))
    except BadInput as error:
        raise ValueError(str(error)) from None
    except ChildEnded as error:
        raise FetchError(f"could not fetch {masked(address)}: {error}") from None
    except FetchError as error:
        raise error from None  # without the reader's traceback
    return RankedList.from_dict(records[0]) if records else None


def _names(like: Iterable[str]) -> list[str]:
    return [like] if isinstance(like, str) else list(like or ())


def _fetch_lists(url: str, changes: dict[str, Any], like: list[str]) -> list[dict[str, Any]]:
    """Runs in the reader, so that the caller need not load Scrapy."""
    from topkcrawl.crawl.one_url import fetch_lists

    return fetch_lists(url, changes, like)
