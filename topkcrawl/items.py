"""The item that the spider yields and the pipelines fill in. All of it is plain values."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from topkcrawl.records import timestamp

__all__ = ["Candidate", "PageItem", "RankedCandidate", "Source", "Title"]


def _now() -> str:
    return timestamp(datetime.now(UTC))


@dataclass
class Source:
    """A page as it was fetched, before any parsing."""

    url: str
    html: str = field(repr=False)
    rendered: bool = False
    fetched_at: str = field(default_factory=_now)
    # The later pages of the same list, in reading order.
    continuations: list["Source"] = field(default_factory=list, repr=False)
    # True where the crawl knows of more that it did not read, though the markup may not show it.
    has_unread_rest: bool = False
    # True where a browser has pressed its way through a pager that only scripts turn.
    is_turned: bool = False


@dataclass(frozen=True)
class Title:
    """What a title says. The four fields are verbatim, or None."""

    text: str
    k: int | None = None
    concept: str | None = None
    criterion: str | None = None
    time: str | None = None
    location: str | None = None
    language: str | None = None
    announces_list: bool = False
    score: float = 0.0


@dataclass(frozen=True)
class Candidate:
    """A run of similar lines that could be the list."""

    id: int  # tells apart two with the same names, such as a list and its table of contents
    names: tuple[str, ...]  # in page order, and not yet cut down to the items' names
    origins: tuple[str, ...]  # the ways in which it was found

    @property
    def count(self) -> int:
        return len(self.names)


@dataclass(frozen=True)
class RankedCandidate:
    candidate: Candidate
    confidence: float
    p: float
    v: float


@dataclass
class Reading:
    """What the last stage keeps of a page for the crawl. Copies of an item share it."""

    source: Source | None = None
    others: list[dict[str, Any]] = field(default_factory=list)  # the records after the main one
    packed: bytes = b""  # the source as the store keeps it


@dataclass
class PageItem:
    source: Source
    title: Title | None = None
    # Not shown, since Scrapy logs each item that is dropped.
    candidates: list[Candidate] = field(default_factory=list, repr=False)
    ranking: list[RankedCandidate] = field(default_factory=list, repr=False)  # best first
    reading: Reading = field(default_factory=Reading, repr=False, compare=False)
