"""A pair: one attribute of one item, as a label and its text."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from topkcrawl.extraction.content.values.parse import Value
from topkcrawl.extraction.page.model import Line

MAX_LABEL_WORDS = 7
MAX_LABEL_CHARS = 50
FOOTNOTE = re.compile(r"\[(?:\d{1,3}|[a-z]|edit|note \d+)\]")
# A star is a footnote's only after a figure, and not in a hotel's "5*" or the grade "A*".
CLOSING_MARK = re.compile(r"(?<=\S) ?(?:[†‡]{1,3}|※\d{0,2})$")
STARRED_FIGURE = re.compile(r"(?!(?:.*[ -])?[1-7] ?\*$)([^*]*\d[^*]{0,12}?) ?\*{1,3}")
ORNAMENTS = re.compile(r"^[^\w%$€£#(]+|[\s:：*\-–—]+$")


class Origin(Enum):
    """Where on the page a pair was found."""

    ROW = auto()  # the item's own row of a table
    NAME = auto()  # the line that names the item
    MARKED = auto()  # a colon, <dt> or table header marks the label
    RECURRING = auto()  # the label is one only because most items repeat it
    BARE = auto()  # a value with no label, named by its type
    ELSEWHERE = auto()  # a comparison table, or schema.org data


class Pair(NamedTuple):
    label: str
    text: str
    origin: Origin
    lines: tuple[Line, ...] = ()  # the value is on the last
    value: Value | None = None  # where the page states it in a form for machines


def is_label(text: str) -> bool:
    short = 0 < len(text) <= MAX_LABEL_CHARS and text.count(" ") < MAX_LABEL_WORDS
    return short and any(map(str.isalpha, text))


def without_footnote(pair: Pair) -> Pair:
    """Drops a mark that is typed after the text, with no markup of its own."""
    if pair.text[-1:] not in "*†‡※" and "※" not in pair.text:
        return pair
    text = CLOSING_MARK.sub("", pair.text)
    starred = STARRED_FIGURE.fullmatch(text) if len(text) <= MAX_LABEL_CHARS else None
    return pair._replace(text=starred[1] if starred else text)


@lru_cache(maxsize=4096)
def clean_label(text: str) -> str:
    return ORNAMENTS.sub("", FOOTNOTE.sub("", text[: 4 * MAX_LABEL_CHARS]))
