"""Reads the period that a price pays for: "$10/month", or "$10" under "Annual fee"."""

import re

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.values.parse import ASIDE, MAX_LABEL_CHARS
from topkcrawl.text import ascii_forms

PER = f"{languages.regex('content.prices.per')}|{languages.regex('content.prices.per_period')}"
PERIODS = languages.named_groups("content.periods")
NOUN = re.compile(rf"(?:/\s?|\b(?:{PER}) |\ball['’])(?:{PERIODS})\b", re.IGNORECASE)
# "Billed annually" says when the price is paid, not what for.
ADJECTIVE = re.compile(
    rf"(?<!billed )(?<!paid )(?<!-)\b(?:{languages.named_groups('content.period_adjectives')})\b",
    re.IGNORECASE,
)
# "$1 for the first month, then"
INTRODUCTORY = re.compile(
    rf"\b{languages.regex('content.prices.first')} (?:\w+ )?(?:{PERIODS})\w{{0,2}}\b[^.]{{0,30}}?"
    rf"\b{languages.regex('content.prices.then')}\b",
    re.IGNORECASE,
)


def period_of(text: str, label: str) -> str | None:
    for words in (ASIDE.sub("", ascii_forms(text)), label[:MAX_LABEL_CHARS]):
        if found := NOUN.search(words) or ADJECTIVE.search(words):
            return found.lastgroup
    return None
