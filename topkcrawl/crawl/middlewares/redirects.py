"""Keeps redirects and meta refreshes on the start sites."""

from typing import Any

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware, RedirectMiddleware
from scrapy.http import Response
from w3lib.url import canonicalize_url

from topkcrawl.crawl.middlewares.logins import is_login_url, login_refusal
from topkcrawl.crawl.scope import HOPS, PARTIAL_LIST, Scope, is_start
from topkcrawl.network.addresses import Refused


class RedirectWithinSites(RedirectMiddleware):
    """Refuses a link's redirect off the start sites. A start URL may redirect anywhere."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        target: Request | Response = super().process_response(request, response)
        if isinstance(target, Request) and HOPS in request.meta:
            is_login = is_login_url(target.url)
            if not is_start(request) and not _is_allowed(self.crawler.spider, request, target):
                if is_login:
                    raise login_refusal(target.url)
                raise Refused("offsite_redirect", f"redirects off the start sites to {target.url}")
            # A site that sets a cookie and sends us back is not offering a duplicate.
            # Each page that leads to the login page is counted, so that one is fetched again too.
            target.dont_filter = is_login or _goes_back(target) or PARTIAL_LIST in request.meta
        return target


class MetaRefreshWithinSites(MetaRefreshMiddleware):
    """Follows a meta refresh, unless it leads to another site or back to the same page."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if HOPS not in request.meta:
            return response
        try:
            target: Request | Response = super().process_response(request, response)
            if isinstance(target, Request) and _is_allowed(self.crawler.spider, request, target):
                return response if _goes_back(target) else target
        except ValueError:  # the tag holds no valid address
            pass
        return response


def _is_allowed(spider: Any, request: Request, target: Request) -> bool:
    scope: Scope = spider.scope
    return scope.allows(target.url, request)


def _goes_back(target: Request) -> bool:
    return canonicalize_url(target.url) in map(canonicalize_url, target.meta["redirect_urls"])
