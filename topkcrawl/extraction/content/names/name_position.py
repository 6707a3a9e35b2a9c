"""Decides whether a list's names stand before or after their separator."""

from typing import NamedTuple

from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.content.names import parts, work_titles
from topkcrawl.extraction.content.names.context import MAX_WEIGHED, Context
from topkcrawl.extraction.content.names.parts import FIGURE, QUOTED, is_award, most, word_count
from topkcrawl.extraction.knowledge import place_kind
from topkcrawl.extraction.page import vocabulary
from topkcrawl.items import Title
from topkcrawl.text import word_key

MIN_PROSE_CHARS = 81
MIN_UNSPACED_PROSE_CHARS = 20
UNSPACED_OPENING_CHARS = 4
STEM_CHARS = 5
MIN_PRAISED_SHARE = 0.3
ARTIST_FIRST_VOTES = 0.25  # for each item, since that order is the commoner one


class Halves(NamedTuple):
    left: str
    mark: str
    right: str


def follows(halves: list[Halves], context: Context) -> bool:
    """Whether the names follow the separator, as in "Best value: Brewa One", by a vote."""
    split = [(at, half) for at, half in enumerate(halves) if half.right][:MAX_WEIGHED]
    lefts, _, rights = zip(*(half for half in halves if half.right), strict=True)
    are_long = most([word_count(right) > parts.MAX_DETAIL_WORDS + 1 for right in rights])
    # 1994: Pulp Fiction, or Queen - "Innuendo".
    if most([FIGURE.fullmatch(half.left) or QUOTED.fullmatch(half.right) for _, half in split]):
        return not are_long
    if (context.is_unmarked and are_long) or most([FIGURE.fullmatch(right) for right in rights]):
        return False
    title = context.title
    praise = [_is_praise(half.left, title) - _is_praise(half.right, title) for _, half in split]
    votes = 2.0 * sum(praise) * most(praise, MIN_PRAISED_SHARE)  # one "Great Wall" says nothing
    if context.is_music:
        # Artists recur in a list, and titles do not.
        votes += 2 * (_repeats(lefts) - _repeats(rights)) + ARTIST_FIRST_VOTES * len(split)
        for at, (left, _, right) in split:
            votes += work_titles.title_votes(right, at, context)
            votes -= work_titles.title_votes(left, at, context) + 2 * left.endswith(")")
        return votes >= 0 and not are_long and not most(list(map(_is_phrase, rights)))
    if context.is_work and work_titles.are_people(lefts) and not work_titles.are_people(rights):
        return not most(list(map(_is_phrase, rights)))
    for at, half in split:
        votes += not context.is_work and _is_caption_before_name(half)
        if not context.is_unmarked or is_colon(half.mark):
            votes += _name_votes(half.right, at, context) - _name_votes(half.left, at, context)
    # Names differ from each other, so a side that repeats is a category.
    if not (context.is_work or are_long or _repeats(rights)) and _repeats(lefts) >= len(lefts) / 3:
        votes += len(split)
    return votes > len(split) / 2


def _name_votes(text: str, at: int, context: Context) -> int:
    """Votes for the text being the item's name: it is a link, or the prose repeats it."""
    if FIGURE.fullmatch(text):
        return 0
    is_shop = parts.PRICE.search(text) or vocabulary.pattern("action").match(text.lower())
    has_link = not is_shop and is_linked(text, context.leads[at])
    return has_link + _is_in_prose(text, at, context)


def _is_praise(text: str, title: Title) -> bool:
    """Whether the text is an award, or repeats the title's ranking word in any language."""
    stem = (title.criterion or "").lower()[:STEM_CHARS]
    opens = len(stem) > parts.MAX_FUNCTION_WORD_CHARS and text.lower().startswith(stem)
    return is_award(text) or opens or (bool(parts.UNSPACED.match(stem)) and stem in text)


def _is_caption_before_name(half: Halves) -> bool:
    """Whether common words and a colon precede a proper name: "For small kitchens: Brewa One"."""
    words = half.right.split()
    if not is_colon(half.mark) or len(words) < 2 or len(words) > parts.MAX_NAME_WORDS:
        return False
    is_proper = words[0][0].isalpha() and all(w != w.lower() or w[0].isdigit() for w in words)
    has_no_case = half.left.lower() == half.left.upper() and not parts.LATIN.fullmatch(half.left)
    is_common = has_no_case or _is_phrase(half.left.partition(" ")[2])
    return is_proper and is_common and not place_kind(half.right.rpartition(", ")[2])


def _is_phrase(text: str) -> bool:
    words = parts.BRACKETED.sub("", text).split()
    return bool(words) and words[-1].islower() and text[0].islower()


def is_colon(mark: str) -> bool:
    return ":" in mark or "：" in mark


def _repeats(texts: tuple[str, ...]) -> int:
    return len(texts) - len({parts.BRACKETED.sub("", text) for text in texts})


def is_linked(text: str, lead: Lead) -> bool:
    key, links = word_key(text), (word_key(piece) for piece, node in lead.line.pieces if node.link)
    return any(len(link) > 1 and (link in key or key in link) for link in links)


def _is_in_prose(text: str, at: int, context: Context) -> bool:
    """Whether the item's prose repeats the text, as it does a name and seldom a slogan."""
    opening = " ".join(text.split()[:2])
    if parts.UNSPACED.search(opening):
        opening = opening[:UNSPACED_OPENING_CHARS]
    return any(
        opening in line.text
        and len(line.text) >= (MIN_UNSPACED_PROSE_CHARS if "。" in line.text else MIN_PROSE_CHARS)
        for line in context.lines_below(at)
    )
