"""Makes a crawl's policy from its start URLs. A bot's request carries a policy of its own."""

from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from w3lib.url import file_uri_to_path

from topkcrawl.crawl.scope import POLICY
from topkcrawl.errors import NoList
from topkcrawl.network.policy import Policy
from topkcrawl.sources.documents import response_of
from topkcrawl.sources.listings import listed_pages
from topkcrawl.sources.saved import read_content
from topkcrawl.sources.stdin import STDIN_URL

_policies: WeakKeyDictionary[Crawler, Policy] = WeakKeyDictionary()


def policy_for(request: Request, crawler: Crawler) -> Policy:
    policy: Policy = request.meta.get(POLICY) or policy_of(crawler)
    return policy


def policy_of(crawler: Crawler) -> Policy:
    """The crawl's policy. It depends only on the start URLs, so a resumed crawl has the same."""
    if crawler not in _policies:
        max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        starts = getattr(crawler.spider, "start_urls", ())
        named = (url for start in starts for url in (start, *_listed_in(start, max_size)))
        _policies[crawler] = Policy.from_settings(crawler.settings).with_starts(named)
    return _policies[crawler]


def _listed_in(start: str, max_size: int) -> list[str]:
    """The URLs in a sitemap or feed on disk, which count as named by the user."""
    if not start.startswith("file:") or start.lower().endswith((".htm", ".html")):
        return []
    if not start.startswith(STDIN_URL) and (path := Path(file_uri_to_path(start))).is_file():
        with suppress(NoList, OSError):  # the crawl reports it
            saved = response_of(read_content(path, max_size))
            return [link.url for link in listed_pages(saved) or ()]
    return []
