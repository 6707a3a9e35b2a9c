"""A user's rule for a URL or URL pattern, and the look-up of the rule that applies to a page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from topkcrawl.urls import address_key

GLOB_MARKS = re.compile(r"[?\[]")  # common in addresses, so only * is special
EACH_LINE = "lines"
# The picker's origins whose names are not the openings of lines.
IN_TEXT = ("award", "ordinals", "inline", "sentence", "emphasised")
READ_MODES = (EACH_LINE, *IN_TEXT)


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
