"""What the spider yields and the pipelines fill in. All of it is plain values."""

from dataclasses import dataclass, field

from topkcrawl.page.source import Source
from topkcrawl.title import Title

__all__ = ["Candidate", "PageItem", "RankedCandidate", "Source", "Title"]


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
class PageItem:
    source: Source
    title: Title | None = None
    # Not shown, since Scrapy logs each item that is dropped.
    candidates: list[Candidate] = field(default_factory=list, repr=False)
    ranking: list[RankedCandidate] = field(default_factory=list, repr=False)  # best first
