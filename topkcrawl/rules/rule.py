"""What a user has said about an address, and which rule a page falls under."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

from w3lib.url import safe_url_string

from topkcrawl.records import TRACKING_PARAMETER

GLOB_MARKS = re.compile(r"[?\[]")  # common in addresses, so only * is special


@dataclass(frozen=True)
class Rule:
    """Each field is the key of its name in the rules file."""

    url: str
    no_list: bool = False
    like: tuple[str, ...] = ()
    items: str = ""  # a CSS selector
    read: str = ""  # where the names are, if not at the start of each element
    numbered: bool = False
    after: str = ""
    until: str = ""
    skip: tuple[str, ...] = ()

    @property
    def is_pattern(self) -> bool:
        return "*" in self.url

    def covers(self, url: str) -> bool:
        if not self.is_pattern:
            return address_key(url) == address_key(self.url)
        pattern = GLOB_MARKS.sub(r"[\g<0>]", address_key(self.url))
        return any(fnmatchcase(address_key(url) + end, pattern) for end in ("", "/"))


def rule_like(names: Iterable[str]) -> Rule:
    """For whichever page is read."""
    like = tuple(names)
    if not all(isinstance(name, str) and name.strip() for name in like):
        raise ValueError("each name must be text, and not blank")
    return Rule("*", like=like)


def rule_for(url: str, rules: tuple[Rule, ...]) -> Rule | None:
    """The rule for that very address, else the longest pattern. Of two alike, the later."""
    covering = [rule for rule in reversed(rules) if rule.covers(url)]
    return max(covering, key=lambda r: (not r.is_pattern, len(address_key(r.url))), default=None)


@lru_cache(maxsize=8192)
def address_key(url: str) -> str:
    """Without what differs between spellings of one address, such as "www." or a last slash."""
    try:
        parts = urlsplit(safe_url_string(url if "://" in url else f"http://{url}"))
    except ValueError:  # as with * for a port
        return unquote(url.partition("://")[2] or url)
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    query = [f"{n}={v}".removesuffix("=") for n, v in pairs if not TRACKING_PARAMETER.fullmatch(n)]
    host = parts.netloc.rpartition("@")[2].lower().removeprefix("www.")
    place = host + unquote(parts.path).rstrip("/")
    return f"{place}?{'&'.join(sorted(query))}" if query else place
