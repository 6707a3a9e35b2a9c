"""Decides whether a list's names stand before or after their dash or colon."""

import re
from bisect import bisect_left
from operator import itemgetter
from typing import NamedTuple
from urllib.parse import unquote

from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.content.names.elements import runs_of
from topkcrawl.extraction.content.names.parts import (
    PRICE,
    QUOTED,
    UNSPACED,
    is_award,
    most,
    word_count,
)
from topkcrawl.extraction.content.names.work_titles import LATIN, are_recordings, are_works
from topkcrawl.extraction.dates.years import YEAR_AFTER_NAME
from topkcrawl.extraction.knowledge import place_kind
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.model import Page
from topkcrawl.items import Title
from topkcrawl.text import word_key

MAX_NAME_WORDS = 9
MAX_DETAIL_WORDS = 5
MAX_FUNCTION_WORD_CHARS = 3  # "of" and "the" are in lower case in titles too
MAX_WEIGHED = 20
MAX_PICTURES = 3
MAX_ADDRESS_CHARS = 100
SEARCHED_LINES = 11
MIN_PROSE_CHARS = 81
MIN_UNSPACED_PROSE_CHARS = 20
UNSPACED_OPENING_CHARS = 4
STEM_CHARS = 5
FIGURE = re.compile(r"\W{0,2}\d[\d.,/ ]*\W?(?: ?[^\WA-Z\d]+){0,2}")
FEATURING = re.compile(r"^[^(\[]*\s(?:f(?:ea)?t\.?|featuring|&|x)\s", re.IGNORECASE)
CLOSING_BRACKET = re.compile(r"\s?[(（\[]([^()（）]*)[)）\]]$")


class Halves(NamedTuple):
    left: str
    mark: str
    right: str


def name_follows_separator(
    halves: list[Halves], leads: list[Lead], page: Page, title: Title, unmarked: bool
) -> bool:
    """Whether the names follow the separator, as in "Best value: Brewa One", by a vote."""
    ends = [*(lead.line.index for lead in leads[1:]), len(page.lines)]
    split = [item for item in zip(halves, leads, ends, strict=True) if item[0].right]
    lefts, marks, rights = zip(*(half for half, _, _ in split), strict=True)
    are_long = most([word_count(right) > MAX_DETAIL_WORDS + 1 for right in rights])
    # 1994: Pulp Fiction, or Queen - "Innuendo".
    if most([FIGURE.fullmatch(h.left) or QUOTED.fullmatch(h.right) for h, _, _ in split]):
        return not are_long
    if (unmarked and are_long) or most([FIGURE.fullmatch(right) for right in rights]):
        return False
    weighed = split[:MAX_WEIGHED]
    if are_recordings(title) and not most([is_colon(mark) for mark in marks]):
        # Artists recur in a list, and titles do not.
        votes = 2 * (_repeats(lefts) - _repeats(rights)) + sum(
            _title_votes(half.right, lead, end, page) - _title_votes(half.left, lead, end, page)
            for half, lead, end in weighed
        )
        votes -= sum(2 for left in lefts[:MAX_WEIGHED] if _has_year(left))
        return votes >= 0 and not are_long and not most(list(map(_is_phrase, rights)))
    is_work = are_works(title)
    votes = 0
    for half, lead, end in weighed:
        votes += 2 * (_is_praise(half.left, title) - _is_praise(half.right, title))
        votes += not is_work and _is_caption_before_name(half)
        if not unmarked or is_colon(half.mark):
            votes += _name_votes(half.right, lead, end, page) - _name_votes(
                half.left, lead, end, page
            )
    # Names differ from each other, so a side that repeats is a category.
    if not is_work and not are_long and _repeats(lefts) >= len(lefts) / 3 and not _repeats(rights):
        votes += len(weighed)
    return votes > len(weighed) / 2


def _name_votes(text: str, lead: Lead, end: int, page: Page) -> int:
    """Votes for the text being the name: the item's prose, link or picture repeats it."""
    if FIGURE.fullmatch(text):
        return 0
    is_shop = PRICE.search(text) or vocabulary.pattern("action").match(text.lower())
    has_link = not is_shop and is_linked(text, lead)
    return (
        _recurs_in_prose(text, lead, page)
        + has_link
        + _is_in_link_or_picture(text, lead, end, page)
    )


def _title_votes(text: str, lead: Lead, end: int, page: Page) -> int:
    """Votes for the text being a work's title. Titles are in italics or quotes; artists take 's."""
    text = CLOSING_BRACKET.sub("", text)
    runs = runs_of(lead, text)
    votes = 3 * bool(QUOTED.fullmatch(text) or (runs and runs[0].node.italic))
    votes += is_linked(text, lead) - 2 * bool(FEATURING.match(text))
    for line in page.lines[lead.line.index + 1 : min(end, lead.line.index + SEARCHED_LINES)]:
        if text in line.text:
            votes += any(f"{quote}{text}" in line.text for quote in '"“‘«„《「『')
            votes += any(node.italic and piece.strip() == text for piece, node in line.pieces)
            votes -= any(f"{text}{mark}s " in line.text for mark in "'’")
    return votes


def _is_praise(text: str, title: Title) -> bool:
    """Whether the text is an award, or repeats the title's ranking word in any language."""
    stem = (title.criterion or "").lower()[:STEM_CHARS]
    opens = len(stem) > MAX_FUNCTION_WORD_CHARS and text.lower().startswith(stem)
    return is_award(text) or opens or (bool(UNSPACED.match(stem)) and stem in text)


def _is_caption_before_name(half: Halves) -> bool:
    """Whether common words and a colon precede a proper name: "For small kitchens: Brewa One"."""
    words = half.right.split()
    if not is_colon(half.mark) or len(words) < 2 or len(words) > MAX_NAME_WORDS:
        return False
    is_proper = words[0][0].isalpha() and all(w != w.lower() or w[0].isdigit() for w in words)
    has_no_case = half.left.lower() == half.left.upper() and not LATIN.fullmatch(half.left)
    is_common = has_no_case or _is_phrase(half.left.partition(" ")[2])
    return is_proper and is_common and not place_kind(half.right.rpartition(", ")[2])


def _is_phrase(text: str) -> bool:
    words = CLOSING_BRACKET.sub("", text).split()
    return bool(words) and words[-1].islower() and text[0].islower()


def is_colon(mark: str) -> bool:
    return ":" in mark or "：" in mark


def _has_year(text: str) -> bool:
    bracket = CLOSING_BRACKET.search(text)
    return bool(bracket and YEAR_AFTER_NAME.fullmatch(bracket[1]))


def _repeats(texts: tuple[str, ...]) -> int:
    return len(texts) - len({CLOSING_BRACKET.sub("", text) for text in texts})


def is_linked(text: str, lead: Lead) -> bool:
    return any(
        node.link and len(words := piece.strip()) > 1 and (words in text or text in words)
        for piece, node in lead.line.pieces
    )


def _is_in_link_or_picture(text: str, lead: Lead, end: int, page: Page) -> bool:
    """Whether the lead's address, or a picture below it, spells the words."""
    letters, index = _letters(text), lead.line.index
    sources = [node.link for _, node in lead.line.pieces if node.link]
    first, last = (
        bisect_left(page.images, at, key=itemgetter(0))
        for at in (index, min(end, index + SEARCHED_LINES) + 1)
    )
    for _, image in page.images[first:last][:MAX_PICTURES]:
        sources += image.element.get("alt", ""), image.element.get("src", "")[-MAX_ADDRESS_CHARS:]
    return bool(letters) and any(letters in _letters(unquote(source)) for source in sources)


def _letters(text: str) -> str:
    return word_key(text).replace(" ", "")


def _recurs_in_prose(text: str, lead: Lead, page: Page) -> bool:
    """Whether the item's prose repeats the text, as it does a name and seldom a slogan."""
    opening = " ".join(text.split()[:2])
    if UNSPACED.search(opening):
        opening = opening[:UNSPACED_OPENING_CHARS]
    below = page.lines[lead.line.index + 1 : lead.line.index + 1 + SEARCHED_LINES]
    return any(opening in line.text and _is_prose(line.text) for line in below)


def _is_prose(text: str) -> bool:
    return len(text) >= (MIN_UNSPACED_PROSE_CHARS if "。" in text else MIN_PROSE_CHARS)
