"""`topkcrawl.extract()`, `topkcrawl.fetch()` and their kin: the lists in some HTML, or at a URL.

The steps and Scrapy are slow to load, so each function imports only the one that it needs.
"""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from topkcrawl import records
from topkcrawl.api.lists import RankedList
from topkcrawl.api.readers import borrowed_reader
from topkcrawl.config import DEFAULT_MIN_CONFIDENCE, MAX_GUESSES, Config, currency_code
from topkcrawl.errors import BadInput, FetchError, NoList
from topkcrawl.extraction.judge.settings import Judge
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.rules.rule import rule_like
from topkcrawl.items import Source
from topkcrawl.messages import masked
from topkcrawl.processes import ChildEnded
from topkcrawl.urls import typed_url

Settings = Mapping[str, Any] | None


def extract(
    html: str,
    url: str = "",
    *,
    min_confidence: float | None = None,
    like: Iterable[str] = (),
    pick: int | None = None,
    partial: bool = False,
    currency: str | None = None,
    judge: str | None = None,
) -> RankedList | None:
    """The main list that a page announces, or None. Nothing is fetched or rendered: see `fetch`.

    `url` is the page's address, against which its links are resolved. With `like`, the names of
    some items, it is the list that holds them, whatever the title, confidence or completeness.
    With `pick`, it is that one of `extract_guesses`, counted from 1. With `partial`, a part of a
    list is given too, as not complete. `currency` is the ISO 4217 code of a bare "$", where the
    page does not say. `judge` is a value of TOPK_JUDGE, whose model and key are the environment's.
    """
    names = checked_names(like, pick)
    options = _options(min_confidence, partial, currency, judge)
    options = replace(options, rules=(rule_like(names),)) if names else options
    if pick:
        return _picked(_read(_guesses, html, url, options), pick)
    return next(iter(_read(_lists, html, url, options)), None)


def extract_all(
    html: str,
    url: str = "",
    *,
    min_confidence: float | None = None,
    partial: bool = False,
    currency: str | None = None,
    judge: str | None = None,
) -> list[RankedList]:
    """As `extract`, but each of the page's lists, with the main one first."""
    return _read(_lists, html, url, _options(min_confidence, partial, currency, judge))


def extract_guesses(html: str, url: str = "", *, currency: str | None = None) -> list[RankedList]:
    """Up to five different candidates, best first, whatever the title or their confidence."""
    return _read(_guesses, html, url, _options(None, False, currency))


def fetch(
    url: str,
    *,
    min_confidence: float | None = None,
    like: Iterable[str] = (),
    pick: int | None = None,
    partial: bool | None = None,
    settings: Settings = None,
) -> RankedList | None:
    """The main list at an address, as `topkcrawl extract URL` gives it, or None if there is none.

    It obeys robots.txt, renders the page and follows the list's later pages, and stores nothing.
    `like` takes the names of some items, `pick` the number of a guess, `partial` accepts a part of
    a list, and `settings` are those of `-s`. Raises FetchError, or ValueError for a bad address or
    setting.
    """
    names, changes = checked_names(like, pick), _changes(settings, min_confidence, partial)
    if pick:
        return _picked(_in_reader(_fetch_guesses, url, changes), pick)
    return next(iter(_in_reader(_fetch_lists, url, changes, names)), None)


def fetch_all(
    url: str,
    *,
    min_confidence: float | None = None,
    partial: bool | None = None,
    settings: Settings = None,
) -> list[RankedList]:
    """As `fetch`, but each of the page's lists, with the main one first."""
    return _in_reader(_fetch_lists, url, _changes(settings, min_confidence, partial), [])


def fetch_guesses(url: str, *, settings: Settings = None) -> list[RankedList]:
    """As `extract_guesses`, for the page that `fetch` reads."""
    return _in_reader(_fetch_guesses, url, dict(settings or {}))


def checked_url(url: str, advice: str = "") -> str:
    if not isinstance(url, str):
        raise TypeError(f"url must be str, not {type(url).__name__}")
    if not (address := typed_url(url.strip())):
        shown = masked(repr(url[:80]), is_malformed=True)
        raise ValueError(f"{shown} is no http or https address{advice}")
    return address


def checked_names(like: Iterable[str], pick: int | None) -> list[str]:
    """The names in `like`, once it has checked them against `pick`."""
    names = [like] if isinstance(like, str) else list(like or ())
    if pick is not None and (type(pick) is not int or not 1 <= pick <= MAX_GUESSES):
        raise ValueError(f"pick takes the number of a guess, from 1 to {MAX_GUESSES}")
    if pick and names:
        raise ValueError("give either like or pick")
    return names


def _picked(guesses: list[RankedList], pick: int) -> RankedList | None:
    return guesses[pick - 1].replace(confidence=1.0) if pick <= len(guesses) else None


def _options(
    min_confidence: float | None, partial: bool, currency: str | None, judge: str | None = None
) -> Options:
    least = DEFAULT_MIN_CONFIDENCE if min_confidence is None else min_confidence
    options = Options(
        least, partial=partial, currency=currency_code(currency) if currency else None
    )
    if not judge:
        return options
    try:
        config = Config.from_settings({"TOPK_JUDGE": judge})
        return replace(options, judge=Judge.from_config(config))
    except BadInput as error:
        raise ValueError(str(error)) from None


def _read(
    read: Callable[[Source, Options], list[records.RankedList]],
    html: str,
    url: str,
    options: Options,
) -> list[RankedList]:
    if not isinstance(html, str):
        raise TypeError(f"html must be str, not {type(html).__name__}: decode it first")
    if "<" not in html and len(html.split(maxsplit=1)) == 1 and typed_url(html.strip()):
        advice = "extract() takes a page's HTML, and this is an address: use topkcrawl.fetch(url)"
        warnings.warn(advice, stacklevel=3)
        return []
    try:
        return [RankedList(**vars(ranked)) for ranked in read(Source(url, html), options)]
    except NoList:
        return []


def _lists(source: Source, options: Options) -> list[records.RankedList]:
    from topkcrawl.extraction.steps import extract_lists

    return extract_lists(source, options)


def _guesses(source: Source, options: Options) -> list[records.RankedList]:
    from topkcrawl.extraction.guesses import guess_lists

    return [guess.record for guess in guess_lists(source, options)]


def _changes(settings: Settings, least: float | None, partial: bool | None) -> dict[str, Any]:
    named = {"TOPK_MIN_CONFIDENCE": least, "TOPK_PARTIAL": partial}
    return dict(settings or {}) | {k: v for k, v in named.items() if v is not None}


def _in_reader(
    read: Callable[..., list[records.Json]], url: str, changes: dict[str, Any], *more: Any
) -> list[RankedList]:
    """Calls `read` in a reader's process."""
    address = checked_url(url, advice="; topkcrawl.extract() takes HTML")
    try:
        with borrowed_reader(changes) as reader:
            return list(map(RankedList.from_dict, reader.call(read, address, changes, *more)))
    except BadInput as error:
        raise ValueError(str(error)) from None
    except ChildEnded as error:
        raise FetchError(f"could not fetch {masked(address)}: {error}") from None
    except FetchError as error:
        raise error from None  # without the reader's traceback


def _fetch_lists(url: str, changes: dict[str, Any], like: list[str]) -> list[records.Json]:
    from topkcrawl.crawl.one_url import fetch_lists

    return fetch_lists(url, changes, like)


def _fetch_guesses(url: str, changes: dict[str, Any]) -> list[records.Json]:
    from topkcrawl.crawl.one_url import fetch_guesses

    return fetch_guesses(url, changes)
