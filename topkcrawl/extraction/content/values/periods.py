"""Reads the period that a price pays for: "$10/month", or "$10" under "Annual fee"."""

import re
from functools import lru_cache

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.values.measures import MAX_LABEL_CHARS
from topkcrawl.extraction.content.values.parse import PER, without_asides

NOUN = re.compile(
    rf"(?:/\s?|\b(?:{PER}) |\ball['’]|每)(?:{languages.named_groups('content.periods')})\b",
    re.IGNORECASE,
)
# "Billed annually" says when the price is paid, not what for.
ADJECTIVE = re.compile(
    r"(?<!billed )(?<!paid )(?<!-)(?<![^\W\d])"
    rf"(?:{languages.named_groups('content.period_adjectives')})(?![a-z])",
    re.IGNORECASE,
)


def period_of(text: str, label: str) -> str | None:
    return _period_in(without_asides(text)) or _period_in(label[:MAX_LABEL_CHARS])


@lru_cache(maxsize=256)  # a label is asked about for each of its cells
def _period_in(text: str) -> str | None:
    found = NOUN.search(text) or ADJECTIVE.search(text)
    return found.lastgroup if found else None
