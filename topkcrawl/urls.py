"""Addresses as people type them, and the sites that they belong to."""

import re
import unicodedata
from collections.abc import Container
from urllib.parse import urlsplit

from w3lib.url import safe_url_string

from topkcrawl.messages import MASK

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
    return url if valid and parts.scheme in ("http", "https") else None


def typed_url(text: str) -> str | None:
    """As `web_url`, but the scheme may be left out, as in "example.com/best"."""
    text = unicodedata.normalize("NFC", text)  # macOS may save an accent apart from its letter
    if BARE_LOCAL.fullmatch(text):
        return web_url(f"http://{text}")
    if (bare := BARE_DOMAIN.fullmatch(text)) and not FILE_ENDINGS.fullmatch(bare["ending"]):
        return web_url(f"https://{text}")
    return web_url(text)


def site_of(url: str) -> str:
    """The host without "www.", and the port if it is an unusual one."""
    parts = urlsplit(url)
    host = (parts.hostname or "").removeprefix("www.").removesuffix(".")
    return host if parts.port in (None, 80, 443) else f"{host}:{parts.port}"


def is_within(url: str, sites: Container[str]) -> bool:
    """Whether the address is on one of the sites, or on a subdomain of one."""
    labels = site_of(url).split(".")
    return any(".".join(labels[first:]) in sites for first in range(len(labels)))


def masked_target(url: str) -> str:
    """An Apprise URL with only its service and server, since any other part may be a secret."""
    if parts := TARGET_WITH_HOST.fullmatch(url):
        credentials = f"{MASK}@" if parts["credentials"] else ""
        rest = f"/{MASK}" if parts["rest"] not in (None, "/") else ""
        return parts["scheme"] + credentials + parts["host"] + rest
    return (scheme[0] if (scheme := SCHEME.match(url)) else "") + MASK
