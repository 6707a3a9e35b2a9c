"""A user's rule for a URL or URL pattern, and the look-up of the rule that applies to a page."""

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
    """One [[rule]] table of the rules file, with a field for each key."""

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
    """A rule that asks any page for the list that holds these names."""
    like = tuple(names)
    if not all(isinstance(name, str) and name.strip() for name in like):
        raise ValueError("each name must be text, and not blank")
    return Rule("*", like=like)


def rule_for(url: str, rules: tuple[Rule, ...]) -> Rule | None:
    """The rule for this exact URL, else the longest matching pattern. The later rule wins a tie."""
    covering = [rule for rule in reversed(rules) if rule.covers(url)]
    return max(covering, key=lambda r: (not r.is_pattern, len(address_key(r.url))), default=None)


@lru_cache(maxsize=8192)
def address_key(url: str) -> str:
    """Normalise a URL for comparison: no scheme, "www.", last slash or tracking parameters."""
    try:
        parts = urlsplit(safe_url_string(url if "://" in url else f"http://{url}"))
    except ValueError:  # as with * for a port
        return unquote(url.partition("://")[2] or url)
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    query = [f"{n}={v}".removesuffix("=") for n, v in pairs if not TRACKING_PARAMETER.fullmatch(n)]
    host = parts.netloc.rpartition("@")[2].lower().removeprefix("www.")
    place = host + unquote(parts.path).rstrip("/")
    return f"{place}?{'&'.join(sorted(query))}" if query else place
