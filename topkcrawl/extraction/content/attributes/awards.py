"""Finds the award that stands on a line of its own, above or below an item's name."""

import re
from collections import defaultdict

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.attributes.labelled import is_caption_or_control
from topkcrawl.extraction.content.attributes.labels import meaning_of
from topkcrawl.extraction.content.attributes.pairs import Origin, Pair
from topkcrawl.extraction.content.names.parts import is_award
from topkcrawl.extraction.content.sections import Section, is_tagline
from topkcrawl.extraction.content.visible_text import visible_text
from topkcrawl.extraction.page.model import Line, Page

LINES_ABOVE, LINES_BELOW = 3, 3
MIN_AWARD_SHARE = 0.4  # of the lines in one position, for the others there to be awards too
AWARD_CLASS = re.compile(r"award|superlative|accolade|best-?for", re.IGNORECASE)
PURPOSE = languages.regex("content.purpose") + " "

Position = dict[int, Line]  # the line that each item has in one position of its markup


def are_awards(texts: list[str], share: float, *, is_above: bool = False) -> bool:
    """Whether `share` of the texts are distinct awards. A repeated "Best Buy" is a shop."""
    sure = {text for text in texts if is_award(text) and " " in text}
    if sure or is_above:
        sure |= {text for text in texts if re.match(PURPOSE, text.lower())}
    return len(sure) >= max(2, share * len(texts))


def award_pairs(sections: list[Section], page: Page, used: set[Line]) -> dict[int, Pair]:
    """Each item's award, by its index. Lines in `used` are already cells."""
    found: dict[int, Pair] = {}
    for position in _positions(sections, page, used):
        texts = {at: _award_text(line) for at, line in position.items() if ":" not in line.text}
        texts = {at: text for at, text in texts.items() if not meaning_of(text)}
        at, line = next(iter(position.items()))
        if line.block.heading and 2 * len(position) < len(sections):
            continue  # the headings of groups
        is_above = line.index < sections[at].lead.line.index
        is_classed = AWARD_CLASS.search(line.block.classes) and len(set(texts.values())) > 1
        if not (is_classed or are_awards([*texts.values()], MIN_AWARD_SHARE, is_above=is_above)):
            continue
        for at, text in texts.items():
            found.setdefault(at, Pair("Award", text, Origin.BARE, (position[at],)))
    return found


def _positions(sections: list[Section], page: Page, used: set[Line]) -> list[Position]:
    """Groups the short lines around the names by their markup, the largest group first."""
    positions: dict[tuple[bool, int, str], Position] = defaultdict(dict)
    for at, section in enumerate(sections):
        lead = section.lead.line
        start = max(section.start, lead.index - LINES_ABOVE)
        for line in page.lines[start : min(section.end, lead.index + 1 + LINES_BELOW)]:
            if line is lead or line in used or not is_tagline(line):
                continue
            is_bullet = line.block.tag == "li" and line.block.start > lead.index
            if not is_bullet and not is_caption_or_control(line, lead):
                key = (line.index < lead.index, line.block.path, line.block.classes)
                positions[key].setdefault(at, line)
    return sorted(positions.values(), key=len, reverse=True)


def _award_text(line: Line) -> str:
    """The line's award, without a shop's badge that stands before it."""
    text, last = visible_text(line), " ".join(line.pieces[-1][0].split())
    return last if not is_award(text) and is_award(last) and last[0].isupper() else text
