"""Sends the user's login to its own hosts, and keeps the crawl from logging out."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from http import cookiejar
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.http import Headers, Response
from scrapy.http.cookies import CookieJar
from scrapy.settings import BaseSettings

from topkcrawl.config import Config
from topkcrawl.crawl import compat
from topkcrawl.crawl.scope import NAMED
from topkcrawl.network.addresses import Refused
from topkcrawl.network.cookies import Cookie, Login, header_cookies, read_login

logger = logging.getLogger(__name__)

LOGOUT = re.compile(
    r"[/=](?:(?:log|sign)[-_]?(?:out|off)|abmelden|deconnexion)(?:\.\w+)?/?(?:$|[?&])", re.I
)


def login_of(settings: BaseSettings, start_urls: Sequence[str]) -> Login:
    """The login in TOPK_COOKIES, with that of a Cookie in DEFAULT_REQUEST_HEADERS."""
    path = Config.from_settings(settings).cookies
    saved = read_login(path) if path else Login()
    hosts = {host for url in start_urls if (host := urlsplit(url).hostname)}
    if path and not (saved.origins or any(c.is_for(h) for c in saved.cookies for h in hosts)):
        logger.warning("TOPK_COOKIES holds no unexpired cookie for the start pages")
    header = Headers(settings.getdict("DEFAULT_REQUEST_HEADERS")).get("Cookie") or b""
    return Login(saved.cookies + header_cookies(header.decode().strip(), start_urls), saved.origins)


class Cookies(CookiesMiddleware):
    """Scrapy's middleware, which begins with the spider's `login`.

    The bots' spider has none, since it reads the addresses that strangers register.
    """

    login: Login

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        compat.use_shipped_suffix_list()
        middleware = super().from_crawler(crawler)
        middleware.login = getattr(crawler.spider, "login", Login())
        middleware.jars = defaultdict(middleware._new_jar)
        return middleware

    def process_request(self, request: Request) -> Request | Response | None:  # type: ignore[override]
        super().process_request(request)
        is_logged_in = self.login.cookies and "Cookie" in request.headers
        if is_logged_in and NAMED not in request.meta and LOGOUT.search(request.url):
            raise Refused("logout_link", "it would end the login")
        return None

    def _new_jar(self) -> CookieJar:
        # Python's default would send one host's cookie to its subdomains too.
        policy = cookiejar.DefaultCookiePolicy
        jar = CookieJar(policy(strict_ns_domain=policy.DomainStrictNonDomain))
        for cookie in self.login.cookies:
            jar.set_cookie(_for_jar(cookie))
        return jar


def _for_jar(cookie: Cookie) -> cookiejar.Cookie:
    is_shared = cookie.domain.startswith(".")
    is_dotless = "." not in cookie.domain.lstrip(".")  # the jar knows localhost as localhost.local
    return cookiejar.Cookie(
        version=0,
        name=cookie.name,
        value=cookie.value,
        port=None,
        port_specified=False,
        domain=f"{cookie.domain}.local" if is_dotless else cookie.domain,
        domain_specified=is_shared,
        domain_initial_dot=is_shared,
        path=cookie.path,
        path_specified=True,
        secure=cookie.is_secure,
        expires=None,  # it lasts for the crawl
        discard=True,
        comment=None,
        comment_url=None,
        rest={},
    )
