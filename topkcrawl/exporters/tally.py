"""Counts what a run asked for and what failed, to judge whether it may replace a file."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from topkcrawl.extraction.page.headlines import read_headlines
from topkcrawl.extraction.page.obstacles import CHALLENGE, OUTAGE, own_headlines
from topkcrawl.urls import list_id, site_of

# Reasons for skipping a page that may well hold a list. A dead link (404, 410) is none of them.
FAILURE = re.compile(
    r"http_(?!404|410)[45]\d\d|timeout|unknown_host|connection_refused|bad_certificate|"
    r"fetch_failed|redirect_loop|retry_after|robots_txt_unreachable|broken_\w+|truncated|"
    r"bad_record|wall|login_redirect|error|pipeline_error|worker_died|killed_workers"
)


@dataclass
class Tally:
    pages: set[str] = field(default_factory=set)  # the `list_id` of each that was asked for
    sites: set[str] = field(default_factory=set)
    skipped: Counter[str] = field(default_factory=Counter)
    notices: int = 0  # skipped pages for which `is_notice` holds
    other_lists: int = 0  # those found that are not their page's main one
    limit: Literal["count", "time"] | None = None  # the user's own, if that ended the run
    cut_short: str | None = None  # why the run did not come to its end, as a clause

    def ask_for(self, url: str) -> None:
        self.pages.add(list_id(url))
        if site := site_of(url):
            self.sites.add(site)

    @property
    def failures(self) -> int:
        failed = (count for reason, count in self.skipped.items() if FAILURE.fullmatch(reason))
        return sum(failed) + self.notices


def is_notice(html: str) -> bool:
    """Whether the page calls itself a maintenance notice, a server error or a challenge to bots."""
    headlines = own_headlines(read_headlines(html, to_first_h1=True))
    return any(OUTAGE.search(text) or CHALLENGE.search(text) for text in headlines)
