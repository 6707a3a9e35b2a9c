"""Finds an operator's example titles on the pages of a poll, and learns a pattern for them."""

from collections.abc import Sequence
from dataclasses import dataclass

from topkcrawl.errors import NoList
from topkcrawl.extraction.page.text import SCRIPT
from topkcrawl.extraction.rules.names import NamesMissing
from topkcrawl.items import Source
from topkcrawl.local.bots.fetching import Fetcher, Unreadable
from topkcrawl.local.clients.models import Client
from topkcrawl.local.clients.results import PageResult
from topkcrawl.local.entries import read_page
from topkcrawl.local.entries.patterns import learn_pattern
from topkcrawl.messages import counted
from topkcrawl.urls import page_key, site_of


class NotTaught(Exception):
    """The examples gave no pattern. The message tells the operator why."""


@dataclass
class Mend:
    url: str
    pattern: str
    entries: int


async def learn(client: Client, results: Sequence[PageResult], fetcher: Fetcher) -> Mend:
    """Learns from the page on which the pattern gives most entries: a section, not its teasers."""
    like, pages = client.examples["like"], _pages(results, client.examples["url"])
    missing = like
    for render in (False, True):
        mends = []
        for page in pages:
            if source := await _source(page.url, fetcher, render=render):
                try:
                    if pattern := await fetcher.in_worker(learn_pattern, like, source):
                        listing = await fetcher.in_worker(read_page, source, client.kind, pattern)
                        if listing.pattern:
                            mends.append(Mend(page.url, pattern, len(listing.entries)))
                    missing = []
                except NamesMissing as error:
                    missing = [title for title in missing if title in error.names]
                except NoList:  # past a limit
                    continue
        if mends:
            return max(mends, key=lambda mend: mend.entries)
    where = pages[0].url if len(pages) == 1 else f"the {counted(len(pages), 'page')} that were read"
    if missing:
        titles = " and ".join(f'"{title}"' for title in missing)
        verb = "was" if len(missing) == 1 else "were"
        raise NotTaught(f"{titles} {verb} not found on {where}; give titles as the page has them")
    raise NotTaught(f"the titles are on {where}, but not as titles of one run of records")


def _pages(results: Sequence[PageResult], url: str | None) -> list[PageResult]:
    pages = [
        page
        for page in results
        if not url or page_key(url) in map(page_key, (page.url, page.reached))
    ]
    if not pages:
        known = ", ".join(page.url for page in results)
        raise NotTaught(f"{url} is not among its pages ({known}); `client edit --add-url` adds it")
    if all(page.problem for page in pages):
        raise NotTaught(f"{pages[0].url} could not be read: {pages[0].problem}")
    return [page for page in pages if not page.problem]


async def _source(url: str, fetcher: Fetcher, *, render: bool) -> Source | None:
    """The page as the poll read it, or with `render`, its rendered form if that may differ."""
    try:
        page = await fetcher.page(await fetcher.fetch(url, site_of(url)))  # not downloaded again
    except Unreadable:
        return None
    if render:
        if page.source.rendered or not SCRIPT.search(page.source.html):
            return None
        await fetcher.render(page)
    return page.source
