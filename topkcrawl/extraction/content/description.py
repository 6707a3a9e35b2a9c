"""Finds each item's description."""

from collections import Counter
from itertools import chain

from topkcrawl.extraction.content.attributes.labelled import is_caption_or_control
from topkcrawl.extraction.content.attributes.labels import meaning_of
from topkcrawl.extraction.content.attributes.pairs import Pair, clean_label
from topkcrawl.extraction.content.sections import Section
from topkcrawl.extraction.content.visible_text import visible_text
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.model import Line, Page, Region

MAX_DESCRIPTION_CHARS = 600
MIN_PROSE_WORDS = 8
MIN_REVIEW_WORDS = 30
MIN_UNSPACED_CHARS = 20
MAX_REPEATS = 2
MAX_CROSS_REFERENCE_CHARS = 100  # of a line such as "Read more: ..."
MAX_CROSS_REFERENCE_LABEL_CHARS = 30
MAX_LINKED_SHARE = 0.7


def is_overview(pair: Pair, name: str) -> bool:
    """Whether a paragraph below a label describes the item, as well as being a cell."""
    if len(pair.lines) != 2 or pair.lines[1].block.tag != "p" or not _is_prose(pair.text):
        return False
    meaning = meaning_of(pair.label)
    is_review = pair.text.startswith(name) or pair.text.count(" ") >= MIN_REVIEW_WORDS
    return meaning == "overview" or (meaning is None and is_review)


def description_of(
    section: Section, rest: str, page: Page, used: set[Line], repeats: Counter[str]
) -> str:
    """The text that follows the name, else the item's first line of prose that is no cell."""
    text = rest.lstrip(" ,.:;-–—")
    if len(text.split()) >= MIN_PROSE_WORDS // 2:
        return text
    lead = section.lead.line
    below = [
        line
        for line in section.lines(page)
        if line.index > lead.index and repeats[line.text] <= MAX_REPEATS
    ]
    prose = (line for line in below if line not in used and _is_prose(line.text))
    short = (line for line in below if line not in used and line.text[-1] in ".!。")
    # An item that is all labelled parts is described by its first paragraph: "Overview: ...".
    labelled = (line for line in below if line.text.count(" ") > 2 * MIN_PROSE_WORDS)
    fitting = chain(prose, short, labelled)
    line = next((line for line in fitting if _is_body(line, lead)), None)
    return visible_text(line) if line else text


def shortened(text: str) -> str | None:
    if len(text) > MAX_DESCRIPTION_CHARS:
        return text[:MAX_DESCRIPTION_CHARS].rsplit(" ", 1)[0] + "…"
    return text or None


def _is_prose(text: str) -> bool:
    is_unspaced = len(text) >= MIN_UNSPACED_CHARS and "。" in text
    return is_unspaced or text.count(" ") >= MIN_PROSE_WORDS - 1


def _is_body(line: Line, lead: Line) -> bool:
    """Whether the line is the item's own text, and not a heading, caption or cross-reference."""
    if (
        line.block.heading
        or line.region & ~lead.region & ~Region.ASIDE
        or is_caption_or_control(line, lead)
    ):
        return False
    linked = sum(len(text.strip()) for text, node in line.pieces if node.link)
    label, colon, _ = line.text[:MAX_CROSS_REFERENCE_LABEL_CHARS].lower().partition(":")
    is_cross_reference = colon or (linked and len(line.text) < MAX_CROSS_REFERENCE_CHARS)
    if is_cross_reference and vocabulary.pattern("remark").fullmatch(
        clean_label(label).lstrip("(")
    ):
        return False
    # A row of shop buttons is all links, unless the whole card is one.
    return (
        linked < MAX_LINKED_SHARE * len(line.text) or line.block.link == lead.block.link is not None
    )
