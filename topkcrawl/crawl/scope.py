"""Where a request stands in the crawl, and how far the crawl may go from there.

The state is plain values in `Request.meta`, so that a queue on disk or in Redis can hold it.
"""

from collections.abc import Iterable

from scrapy import Request

from topkcrawl.urls import is_within, site_of

HOPS = "topk_hops"  # links followed since a start page
HOME = "topk_home"  # the site on which that start page was found, after its redirects
NAMED = "topk_named"  # the user gave this address, and no sitemap or link
PARTIAL_LIST = "topk_walk"  # on a request for another page of a list: what has been gathered
SITEMAP = "topk_sitemap"  # on a request for a sitemap of robots.txt: how many indexes led to it
POLICY = "topk_policy"  # the guard's, on a request that is never queued, such as a bot's


def is_start(request: Request) -> bool:
    """Whether the request is for a start page, or an entry of a start sitemap or feed."""
    return request.meta.get(HOPS) == 0 and PARTIAL_LIST not in request.meta


class Scope:
    def __init__(self, start_urls: Iterable[str]) -> None:
        self.sites = {site_of(url) for url in start_urls if not url.startswith("file:")}

    def home(self, request: Request) -> str:
        return str(request.meta.get(HOME) or site_of(request.url))

    def allows(self, url: str, origin: Request) -> bool:
        """Whether a link or a redirect may lead from `origin` to `url`."""
        return is_within(url, self.sites) or is_within(url, (self.home(origin),))
