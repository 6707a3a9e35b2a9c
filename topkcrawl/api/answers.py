"""Answers another program's question about one page, for the HTTP API and for MCP.

The page may be a stranger's, so it is fetched behind the strict guard, and read in a worker.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from topkcrawl import records
from topkcrawl.api.pages import checked_names, checked_url
from topkcrawl.api.readers import borrowed_reader
from topkcrawl.config import Config
from topkcrawl.errors import FetchError, NoList
from topkcrawl.extraction.options import Options
from topkcrawl.items import Source
from topkcrawl.processes import ChildEnded


@dataclass
class Question:
    """With `html`, nothing is fetched, and `url` is its address. Raises ValueError."""

    url: str | None = None
    html: str | None = None
    like: list[str] = field(default_factory=list)
    pick: int | None = None
    partial: bool = False

    def __post_init__(self) -> None:
        if not self.url and self.html is None:
            raise ValueError("give the page's url, or its html")
        self.url = self.url and checked_url(self.url)
        self.like = checked_names(self.like, self.pick)


@dataclass
class Answer:
    """The page's lists. If there are none, `reason` says why, and `guesses` has the likeliest."""

    lists: list[records.RankedList]
    reason: str | None = None
    why: str | None = None
    guesses: list[records.RankedList] = field(default_factory=list)


def answer(question: Question, settings: Mapping[str, Any]) -> Answer:
    """Raises FetchError, or BadInput for a bad setting."""
    changes = {**settings, "PUBLIC_ADDRESSES_ONLY": "1", "TOPK_PARTIAL": question.partial}
    seconds, began = Config.from_settings(changes).poll_time_cap, monotonic()
    try:
        with borrowed_reader(changes, seconds) as reader:
            return reader.call(_in_reader, question, changes)
    except ChildEnded as error:
        why = f"it took longer than {seconds:g} s" if monotonic() - began > seconds else error
        raise FetchError(f"could not read the page: {why}") from None


def _in_reader(question: Question, changes: dict[str, Any]) -> Answer:
    from topkcrawl.crawl.one_url import fetch_page, in_worker, options_for, quiet_settings

    settings, url = quiet_settings(changes), question.url or ""
    options = options_for(settings, question.like)
    if question.html is None:
        source = fetch_page(url, settings, options).source
    else:
        source = Source(url, question.html)
    return in_worker(_read, source, options, question.pick)


def _read(source: Source, options: Options, pick: int | None) -> Answer:
    from topkcrawl.extraction.guesses import guess_lists, pick_guess
    from topkcrawl.extraction.steps import extract_lists

    try:
        if pick:
            return Answer([pick_guess(source, options, pick).record])
        return Answer(extract_lists(source, options))
    except NoList as no_list:
        guesses = [guess.record for guess in guess_lists(source, options)]
        return Answer([], no_list.reason, no_list.why or None, guesses)
