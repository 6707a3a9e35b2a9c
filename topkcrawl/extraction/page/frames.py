"""Tells which of a page's frames may hold its list."""

import re
from html import unescape
from urllib.parse import urldefrag, urljoin, urlsplit

# In a frame's path or names. The browser's scripts use the same pattern.
UNWANTED = re.compile(
    r"(?:^|[^a-z])(?:ads?|advert[a-z]*|aswift|banner|captcha|comments?|consent|cookies?|login|"
    r"newsletter|pixel|tracking)(?![a-z])",
    re.IGNORECASE,
)
# A browser loads no frame in a comment or a <noscript>. A script may write one, with escapes.
FRAME = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|noscript[\s>].*?(?:</noscript|\Z)|"
    r"""i?frame\s(?:[^<>]{0,2000}?[\s-])?src\s*=\s*\\*+["']?([^"'\s<>]+))""",
    re.IGNORECASE | re.DOTALL,
)
DEFAULT_PORTS = {"http": 80, "https": 443}


def is_own_frame(address: str, page_url: str) -> bool:
    """Whether it is another page of the same origin, and no advert or the like."""
    try:
        origin = _origin(address)
        is_same = origin[0] in DEFAULT_PORTS and origin == _origin(page_url)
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


def _origin(url: str) -> tuple[str, str | None, int | None]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or DEFAULT_PORTS.get(parts.scheme)
