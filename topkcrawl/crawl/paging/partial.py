"""A list of which some pages are read. It travels in a request, as values that a queue can hold."""

from dataclasses import asdict, dataclass, field
from time import time
from typing import Any, Self

from topkcrawl.crawl.paging.titles import ListTitle
from topkcrawl.items import Source


@dataclass
class PartialList:
    """The pages read so far, and the one that is asked for.

    Paused jobs hold these field names, so none may change, and a new one needs a default.
    """

    source: Source  # the earliest page so far, with those read after it
    title: ListTitle
    is_eager: bool  # whether a bare "Next" is worth a request
    began: float = field(default_factory=time)
    visited: list[str] = field(default_factory=list)
    next_trial: int = 1  # at this many pages
    # The request under way.
    url: str = ""
    is_sure: bool = False
    is_backwards: bool = False
    closes_ring: bool = False

    @property
    def last_page(self) -> Source:
        return (self.source.continuations or [self.source])[-1]

    def to_meta(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_meta(cls, meta: dict[str, Any]) -> Self:
        later = [Source(**page) for page in meta["source"]["continuations"]]
        values: dict[str, Any] = meta | {
            "source": Source(**meta["source"] | {"continuations": later}),
            "title": ListTitle(**meta["title"]),
            "visited": list(meta["visited"]),
        }
        values.pop("parsed", None)  # always empty, in the jobs that have it
        return cls(**values)
