"""Recognises what only looks like records: the teasers beside an article, and a menu's tiles."""

import re
from collections import defaultdict

import numpy as np

from topkcrawl.extraction.page.headlines import Headlines
from topkcrawl.local.entries.entry import VAGUE_KINDS, FoundEntry
from topkcrawl.local.entries.features import PageFeatures
from topkcrawl.local.entries.records import Record
from topkcrawl.local.entries.words import cue, kind_named

BETWEEN_TITLE_PARTS = re.compile(r" [|–—-] ")
MIN_STORY_HEADLINE_WORDS = 5
MIN_SENTENCE_WORDS = 12
MIN_PROSE_CHARS = 400
MIN_PROSE_SHARE = 1 / 3  # of the records' own text
# A run of titles is weak below either of the first, and sure from both of the second.
WEAK_RUN, WEAK_CHANCE = 3, 0.5
SURE_RUN, SURE_CHANCE = 5, 0.8
MAX_SECTION_WORDS = 4
# Up to this share of like records may be called "The Body Shop" or "Big event cancelled".
TILES_BY_CHANCE, VAGUE_TILES_BY_CHANCE = 0.5, 0.2


def is_no_listing(
    description: PageFeatures, titles: list[int], chance: float, headlines: Headlines
) -> bool:
    """Whether the page is a text, beside which these titles of that mean chance are strays."""
    found, is_story = description.features, _is_story(headlines)
    if found["is_home"][0] or (found["says_any"][0] and not is_story):
        return False
    if len(titles) >= SURE_RUN and chance >= SURE_CHANCE:
        return False
    in_cards = np.zeros(len(description.names), dtype=bool)
    for at in titles:
        in_cards[description.layout.start[at] : description.layout.end[at]] = True
    text = found["chars"] * found["held"]
    is_prose = (found["words"] >= MIN_SENTENCE_WORDS) & (found["link"] + found["sidebar"] == 0)
    prose = text[is_prose & ~in_cards].sum()
    if len(titles) < WEAK_RUN or chance < WEAK_CHANCE:
        return bool(is_story or prose >= MIN_PROSE_CHARS)
    return bool(is_story and prose >= max(MIN_PROSE_CHARS, MIN_PROSE_SHARE * text[in_cards].sum()))


def tiles_among(entries: list[FoundEntry], records: list[Record]) -> set[FoundEntry]:
    """The entries that stand for a section of the site, such as "Offers"."""
    groups = defaultdict(list)
    for entry, record in zip(entries, records, strict=True):
        card = record.section.card or record.section.lead.line.block
        groups[card.parent, entry.kind in VAGUE_KINDS].append(entry)
    tiles = set()
    for (_, is_vague), alike in groups.items():
        named = list(filter(_names_a_section, alike))
        if len(named) > len(alike) * (VAGUE_TILES_BY_CHANCE if is_vague else TILES_BY_CHANCE):
            tiles.update(named)
    return tiles


def _names_a_section(entry: FoundEntry) -> bool:
    is_short = entry.title.count(" ") < MAX_SECTION_WORDS
    return is_short and not entry.date and bool(kind_named(entry.title))


def _is_story(headlines: Headlines) -> bool:
    """Whether the page's title and headline are long, and announce no records."""
    title = max(BETWEEN_TITLE_PARTS.split(headlines.title), key=len)
    headline = max(headlines.h1, key=len, default=title)
    is_long = min(len(title.split()), len(headline.split())) >= MIN_STORY_HEADLINE_WORDS
    return is_long and not (kind_named(headline) or cue("gathering").search(headline))
