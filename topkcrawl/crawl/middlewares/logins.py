"""Counts a page that redirects to a login page as that, and not as a page without a list."""

import re
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from topkcrawl.crawl.scope import HOPS
from topkcrawl.extraction import languages
from topkcrawl.extraction.page.headlines import read_headlines
from topkcrawl.network.addresses import Refused

WORD = languages.regex("obstacles.login")
LOGIN_HOST = re.compile(rf"(?:{WORD}|sso|auth)\.", re.IGNORECASE)
LOGIN_PATH = re.compile(
    rf"/(?:(?:wp-|user[-_]?|service)?{WORD}|sso|authorize|sessions?/new)(?:\.\w+)?/?$",
    re.IGNORECASE,
)
LOGIN_TITLE = re.compile(rf"\b{WORD}\b", re.IGNORECASE)
TITLE_SEPARATOR = re.compile(r" [-–—|·:] ")
MAX_TITLE_WORDS = 4  # more may announce a list: "The 7 Best Login Tools"
PASSWORD_FIELD = re.compile(r"""<input\b[^<>]*\btype=["']?password""", re.IGNORECASE)


class LoginRedirects:
    """Judges where a redirect ends, since some sites send a visitor to a login address and back."""

    def process_response(self, request: Request, response: Response) -> Response:
        if _was_redirected(request) and (is_login_url(request.url) or _asks_password(response)):
            raise login_refusal(request.url)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        # robots.txt forbids the login page on most sites.
        is_forbidden = isinstance(exception, Refused) and exception.reason == "robots_txt"
        if is_forbidden and _was_redirected(request) and is_login_url(request.url):
            raise login_refusal(request.url)


def is_login_url(url: str) -> bool:
    parts = urlsplit(url)
    return bool(LOGIN_HOST.match(parts.netloc) or LOGIN_PATH.search(parts.path))


def login_refusal(url: str) -> Refused:
    return Refused("login_redirect", f"redirects to a login page, {url.partition('?')[0]}")


def _was_redirected(request: Request) -> bool:
    """Whether the crawl asked for another page, which was no login page itself."""
    earlier = request.meta.get("redirect_urls", []) if HOPS in request.meta else []
    return bool(earlier) and not is_login_url(earlier[0])


def _asks_password(response: Response) -> bool:
    """Many pages have a login box, so the title has to speak of it too."""
    if not (isinstance(response, HtmlResponse) and PASSWORD_FIELD.search(response.text)):
        return False
    parts = TITLE_SEPARATOR.split(read_headlines(response.text).title)
    return any(LOGIN_TITLE.search(part) and len(part.split()) <= MAX_TITLE_WORDS for part in parts)
