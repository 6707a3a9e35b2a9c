"""The other addresses that a site gives for a page."""

from itertools import takewhile

from scrapy.http import HtmlResponse, Response
from twisted.python.failure import Failure

from topkcrawl.urls import list_id

PERMANENT_REDIRECTS = (301, 308)


def other_addresses(response: Response | Failure, url: str) -> tuple[list[str], str | None]:
    """The URLs that redirected permanently to `url`, and the page's canonical URL."""
    if not isinstance(response, HtmlResponse) or response.url != url:
        return [], None
    meta = response.meta
    hops = zip(meta.get("redirect_urls", ()), meta.get("redirect_reasons", ()), strict=True)
    lasting = takewhile(lambda hop: hop[1] in PERMANENT_REDIRECTS, reversed(list(hops)))
    return [address for address, _ in lasting], _canonical(response)


def lasting_address(response: Response) -> str:
    """Where to ask for the page again: past permanent redirects, but before any temporary one."""
    meta = response.meta
    hops = zip(meta.get("redirect_urls", ()), meta.get("redirect_reasons", ()), strict=True)
    return next((url for url, why in hops if why not in PERMANENT_REDIRECTS), response.url)


def _canonical(response: Response) -> str | None:
    href = response.xpath("//link[@rel='canonical']/@href").get()
    try:
        url = response.urljoin(href.strip()) if href else None
        return url if url and list_id(url) else None
    except ValueError:
        return None
