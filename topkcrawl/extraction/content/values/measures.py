"""Tells from a label's words what its column measures: money, a duration, a change, a code..."""

import re
from functools import cache, lru_cache

from topkcrawl.extraction import languages
from topkcrawl.text import KATAKANA, SYLLABLES

MAX_LABEL_CHARS = 200


@lru_cache(maxsize=4096)
def measures_in(label: str) -> frozenset[str]:
    """The keys under `[measures]` in content.toml whose words the label holds."""
    found = _words().finditer(label[:MAX_LABEL_CHARS].lower())
    measures = {match.lastgroup or "" for match in found}
    return frozenset(measures | ({"money"} if measures & {"price", "result"} else set()))


@cache
def _words() -> re.Pattern[str]:
    letter = rf"[^\W\d{SYLLABLES}{KATAKANA}]"
    return re.compile(rf"(?<!{letter})(?:{languages.named_groups('content.measures')})(?!{letter})")
