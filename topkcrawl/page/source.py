"""A page as it was fetched, before any parsing."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from topkcrawl.records import timestamp

# A browser writes its measurements into this attribute of each element, as integers:
# "font size (px), font weight, x, y, width, height, visible (0 or 1)", joined by commas.
MEASUREMENTS = "data-topk"


def _now() -> str:
    return timestamp(datetime.now(UTC))


@dataclass
class Source:
    url: str
    html: str = field(repr=False)
    rendered: bool = False
    fetched_at: str = field(default_factory=_now)
    # The later pages of the same list, in reading order.
    continuations: list["Source"] = field(default_factory=list, repr=False)
    # True where the crawl knows of more that it did not read, though the markup may not show it.
    has_unread_rest: bool = False
