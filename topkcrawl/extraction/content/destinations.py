"""Works out where a link leads from its address alone, with no request."""

import re
from urllib.parse import unquote, urlsplit

from topkcrawl.urls import TRACKING_PARAMETER

MAX_HOPS = 4
MAX_ENCODINGS = 3
WEB_ADDRESS = re.compile(r"https?://[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#]\S*)?", re.IGNORECASE)
TARGET_PARAMETER = re.compile(
    r"[a-z]?url\d?|u|r|q|p|to|ued|out|link|goto|mpre|lp|dl|new"
    r"|(?:target|dest(?:ination)?|redir(?:ect)?|deep_?link|merchant|product|out)(?:_?(?:ur[li]|to))?",
    re.IGNORECASE,
)
TARGET_IN_PATH = re.compile(r"/(?:destination:|links/.*?/)(https?(?::|%3A).*)", re.IGNORECASE)
# These take an address as their subject, and do not lead to it.
NO_REDIRECT = re.compile(r"shar(?:e|er|ing)|intent|log-?in|sign-?in|search|oembed|/pin/", re.I)
AFFILIATE_PARAMETER = re.compile(
    r"aff(?:iliate)?_?(?:id|sub\d?|code|source)?|a(?:sc)?subtag|irclickid|irgwc|cjevent|cjdata"
    r"|click_?(?:id|ref)|awc|ran(?:mid|eaid|siteid)|sub_?id\d?|sscid",
    re.IGNORECASE,
)
# Elsewhere, "tag" and "ref" may choose what a page shows.
AMAZON = re.compile(r"(?:^|\.)amazon(?:\.\w{2,3}){1,2}$")
AMAZON_PARAMETER = re.compile(r"tag|ref_?|link(?:Code|Id)|camp|creative(?:ASIN)?|p[df]_rd_\w+")


def destination_of(url: str | None) -> str | None:
    """The target of a redirect that holds it, else the link itself, without tracking."""
    if not url or ("?" not in url and not TARGET_IN_PATH.search(url)):
        return url or None
    try:
        for _ in range(MAX_HOPS):
            if not (target := _target(url)):
                break
            url = target
        return _untracked(url)
    except ValueError:
        return None


def _target(url: str) -> str | None:
    parts = urlsplit(url)
    if NO_REDIRECT.search(parts.path):
        return None
    pairs = (parameter.partition("=") for parameter in parts.query.split("&"))
    values = [value for name, _, value in pairs if TARGET_PARAMETER.fullmatch(name)]
    if inner := TARGET_IN_PATH.search(url.partition("#")[0]):
        values.insert(0, inner[1])
    for value in (*values, parts.query):
        for _ in range(MAX_ENCODINGS):
            if WEB_ADDRESS.fullmatch(value):
                return value
            value = unquote(value).replace(" ", "%20")
    return None


def _untracked(url: str) -> str:
    """The address without tracking and affiliate parameters. The others stay as written."""
    parts = urlsplit(url)
    patterns = [TRACKING_PARAMETER, AFFILIATE_PARAMETER]
    if AMAZON.search(parts.hostname or ""):
        patterns.append(AMAZON_PARAMETER)
    parameters = parts.query.split("&")
    kept = [p for p in parameters if not any(t.fullmatch(p.partition("=")[0]) for t in patterns)]
    return url if kept == parameters else parts._replace(query="&".join(kept)).geturl()
