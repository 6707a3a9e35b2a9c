"""What a page may need before its list can be read: the browser, more rows, or another page.

`ListReader.read` answers each fetched page with one of these, or with the finished item. It
fetches and renders nothing: its caller, the spider or a bot, meets the need and asks again.
"""

from dataclasses import dataclass

from topkcrawl.crawl.paging.partial import PartialList
from topkcrawl.extraction.title import Announcement
from topkcrawl.items import Source


@dataclass
class FetchedPage:
    source: Source
    partial: PartialList | None = None  # the list that asked for this page
    is_named: bool = False  # the user gave its address
    was_offered_browser: bool = False
    # The reader's findings.
    announcement: Announcement | None = None
    is_continuation: bool = False  # it is indeed a page of that list


@dataclass(frozen=True)
class Browser:
    """Render the page, then call `ListReader.after_browser`."""

    page: FetchedPage


@dataclass(frozen=True)
class MoreRows(Browser):
    """As Browser, and while the page is open, let a RowLoader press "load more" or scroll."""


@dataclass(frozen=True)
class NextPage:
    """Fetch `url` and read it with `partial`, or else call `ListReader.without_page`.

    It is the page before, where the crawl entered a list in its middle.
    """

    partial: PartialList

    @property
    def url(self) -> str:
        return self.partial.url


Need = Browser | MoreRows | NextPage
