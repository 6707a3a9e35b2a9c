"""Validates URLs, and makes the keys by which they are compared.

Stores and exports hold the results of `list_id`, `list_ids` and `main_host`, so those must never
change.
"""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Sequence
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from w3lib.url import canonicalize_url, safe_url_string

from topkcrawl.messages import MASK
from topkcrawl.text import plain_words

DEFAULT_PORTS = {"http": 80, "https": 443}
TRACKING_PARAMETER = re.compile(
    r"utm_\w+|mc_[ce]id|_hs\w+|_ga|_gl|(?:fb|g|d|y|ms|tw|tt)clid|[gw]braid|igshid|mkt_tok|srsltid",
    re.IGNORECASE,
)
EDITION_PREFIX = re.compile(r"^(?:www\d?|m|amp|mobile)\.")
HOST = re.compile(r"[\w-]{1,63}(?:\.[\w-]{1,63})*\.?|[0-9a-f:.]+")
BARE_LOCAL = re.compile(r"(?:localhost|\d+(?:\.\d+){3})(?::\d+)?(?:[/?]\S*)?", re.IGNORECASE)
BARE_DOMAIN = re.compile(r"(?:[\w-]+\.)+(?P<ending>[^\W\d_]{2,})(?::\d+)?(?:[/?]\S*)?")
# "urls.txt" is a file that may be missing, never a host.
FILE_ENDINGS = re.compile(
    r"atom|csv|dat|gz|html?|jsonl?|list|lst|markdown|md|[mx]ht(?:ml)?|"
    r"rss|text|tsv|txt|urls|xlsx?|xml",
    re.IGNORECASE,
)
SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
# The Apprise URLs whose host is a server's name. In most others a token stands in its place.
TARGET_WITH_HOST = re.compile(
    r"(?P<scheme>(?:form|http|json|mailto|xml)s?://)(?P<credentials>[^/?#]*@)?"
    r"(?P<host>(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d+)?)"
    # An @ outside a parameter's value may end a password that holds a slash.
    r"(?P<rest>[/?][^@=]*(?:=.*)?)?",
    re.IGNORECASE,
)


def web_url(text: str) -> str | None:
    """The text as an address that can be requested, if it is a whole http or https URL."""
    try:
        url = safe_url_string(text.strip())
        parts = urlsplit(url)
        valid = parts.port != 0 and HOST.fullmatch(parts.hostname or "")
    except ValueError:
        return None
    return url if valid and parts.scheme in DEFAULT_PORTS else None


def typed_url(text: str) -> str | None:
    """As `web_url`, but the scheme may be left out, as in "example.com/best"."""
    text = unicodedata.normalize("NFC", text)  # macOS may save an accent apart from its letter
    if BARE_LOCAL.fullmatch(text):
        return web_url(f"http://{text}")
    if (bare := BARE_DOMAIN.fullmatch(text)) and not FILE_ENDINGS.fullmatch(bare["ending"]):
        return web_url(f"https://{text}")
    return web_url(text)


@lru_cache(maxsize=256)  # a crawl asks several times for each page
def list_id(url: str) -> str:
    """A main list's `id`: a hash of the URL without its fragment and tracking parameters."""
    parts = urlsplit(canonicalize_url(url))
    query = urlencode(query_pairs(parts.query, keep_blank=True))
    return _short_hash(parts._replace(query=query).geturl())


def list_ids(url: str, sections: Sequence[str | None]) -> list[str]:
    """The `id` of each of a page's lists, given their sections with the main list's first."""
    page = list_id(url)
    return [page, *(_short_hash(f"{page} {key}") for key in section_keys(sections)[1:])]


def section_keys(sections: Sequence[str | None]) -> list[str]:
    """A different key for each section of a page, which outlasts a new year or count in it.

    Numbers count only where nothing else tells two sections apart, and after them, the order.
    """
    words = [plain_words(section or "") for section in sections]
    bare = [" ".join(word for word in each if not word.isdecimal()) for each in words]
    keys, seen = [], Counter[str]()
    for short, whole in zip(bare, words, strict=True):
        key = short if bare.count(short) == 1 else " ".join(whole)
        seen[key] += 1
        keys.append(key if seen[key] == 1 else f"{key} ({seen[key]})")
    return keys


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@lru_cache(maxsize=8192)
def address_key(url: str) -> str:
    """A key that is the same however a user types the URL, and that glob patterns can match.

    It has no scheme, "www.", last slash, fragment or tracking parameters.
    """
    try:
        url = safe_url_string(url if "://" in url else f"http://{url}")
        site, parts = site_of(url), urlsplit(url)
    except ValueError:  # as with * for a port
        return unquote(url.partition("://")[2] or url)
    query = sorted("=".join(p).removesuffix("=") for p in query_pairs(parts.query, keep_blank=True))
    place = site + unquote(parts.path).rstrip("/")
    return f"{place}?{'&'.join(query)}" if query else place


def page_key(url: str) -> tuple[str, str]:
    """As `address_key`, but it tells apart the routes of a single-page app."""
    return address_key(url), route_of(url)


def route_of(url: str) -> str:
    """The fragment, if it selects a page of a single-page app, as in #/offers or #!offers."""
    fragment = urlsplit(url).fragment
    return fragment if fragment.startswith(("/", "!")) else ""


def query_pairs(query: str, *, keep_blank: bool = False) -> list[tuple[str, str]]:
    """The names and values in a query string, without tracking parameters."""
    pairs = parse_qsl(query, keep_blank_values=keep_blank)
    return [(name, value) for name, value in pairs if not TRACKING_PARAMETER.fullmatch(name)]


def origin_of(url: str) -> tuple[str, str, int] | None:
    """The scheme, host and port of an http or https URL."""
    parts = urlsplit(url)
    if parts.scheme not in DEFAULT_PORTS:
        return None
    return parts.scheme, parts.hostname or "", parts.port or DEFAULT_PORTS[parts.scheme]


def site_of(url: str) -> str:
    """The host without "www.", and the port if it is an unusual one."""
    parts = urlsplit(url)
    host = (parts.hostname or "").removeprefix("www.").removesuffix(".")
    return host if parts.port in (None, 80, 443) else f"{host}:{parts.port}"


def main_host(url: str) -> str:
    """The host without the prefix of its web, mobile or AMP edition. The store's `site`."""
    return EDITION_PREFIX.sub("", urlsplit(url).hostname or "")


def is_within(url: str, sites: Container[str]) -> bool:
    """Whether the URL is on one of the sites, or on a subdomain of one."""
    labels = site_of(url).split(".")
    return any(".".join(labels[first:]) in sites for first in range(len(labels)))


def masked_target(url: str) -> str:
    """An Apprise URL with only its service and server, since any other part may be a secret."""
    if parts := TARGET_WITH_HOST.fullmatch(url):
        credentials = f"{MASK}@" if parts["credentials"] else ""
        rest = f"/{MASK}" if parts["rest"] not in (None, "/") else ""
        return parts["scheme"] + credentials + parts["host"] + rest
    return (scheme[0] if (scheme := SCHEME.match(url)) else "") + MASK
