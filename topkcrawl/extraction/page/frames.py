"""Tells which of a page's frames may hold its list."""

import re
from html import unescape
from urllib.parse import urldefrag, urljoin, urlsplit

from topkcrawl.extraction.patterns import lazy_pattern
from topkcrawl.urls import origin_of

# In a frame's path or names. The browser's scripts use the same pattern.
UNWANTED = lazy_pattern(
    r"(?:^|[^a-z])(?:ads?|advert[a-z]*|aswift|banner|captcha|comments?|consent|cookies?|login|"
    r"newsletter|pixel|tracking)(?![a-z])",
    re.IGNORECASE,
)
# A browser loads no frame in a comment or a <noscript>. A script may write one, with escapes.
FRAME = lazy_pattern(
    r"<(?:!--.*?(?:-->|\Z)|noscript[\s>].*?(?:</noscript|\Z)|"
    r"""i?frame\s(?:[^<>]{0,2000}?[\s-])?src\s*=\s*\\*+["']?([^"'\s<>]+))""",
    re.IGNORECASE | re.DOTALL,
)


def is_own_frame(address: str, page_url: str) -> bool:
    """Whether it is another page of the same origin, and no advert or the like."""
    try:
        origin = origin_of(address)
        is_same = origin is not None and origin == origin_of(page_url)
    except ValueError:
        return False
    is_other = urldefrag(address).url != urldefrag(page_url).url
    return is_same and is_other and not UNWANTED.search(urlsplit(address).path)


def has_own_frame(html: str, url: str) -> bool:
    for written in filter(None, FRAME.findall(html)):
        try:
            if is_own_frame(urljoin(url, unescape(written.replace("\\", ""))), url):
                return True
        except ValueError:
            continue
    return False
