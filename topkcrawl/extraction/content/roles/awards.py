"""Finds and describes the texts beside an item's name that may be its award."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.attributes.labels import meaning_of
from topkcrawl.extraction.content.attributes.pairs import Origin, Pair, clean_label
from topkcrawl.extraction.content.item_text import ItemText
from topkcrawl.extraction.content.names.parts import is_award, word_count
from topkcrawl.extraction.content.roles.mentions import (
    Mention,
    band,
    compared,
    markup_of,
    words_of,
)
from topkcrawl.extraction.content.visible_text import visible_text
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.model import Line
from topkcrawl.items import Title

LINES_BELOW = 3
MAX_AWARD_CHARS = 90
PURPOSE = re.compile(languages.regex("content.purpose") + " ")


def award_mentions(items: dict[int, ItemText], title: Title) -> list[Mention]:
    mentions = []
    for at, item in items.items():
        lead = item.section.lead.line
        for pair in item.pairs:
            if pair.origin == Origin.NAME or (
                pair.label.lower() == "best for" and is_award(pair.text)
            ):
                features = [f"origin:{pair.origin.name}", f"label:{pair.label.lower()}"]
                mentions.append(Mention(at, pair, pair.origin, features))
        used = {line for pair in item.pairs for line in pair.lines}
        below = [line for line in item.lines if line.index > lead.index][:LINES_BELOW]
        for line in (*item.above, *below):
            if line not in used and _is_tagline(line):
                place = (line.index < lead.index, line.block.path, line.block.classes)
                pair = Pair("", _award_text(line), Origin.BARE, (line,))
                features = markup_of(line, lead)
                is_own = line.index >= item.section.start or bool(line.block.heading)
                features.append(f"own:{is_own}")
                mentions.append(Mention(at, pair, place, features))
    return compared(_worded([m for m in mentions if m.pair.text[0].isalpha()]), len(items))


def _worded(mentions: list[Mention]) -> list[Mention]:
    """Adds the wording of each, and of its place."""
    kinds = {text: _kind_of(text) for text in {mention.pair.text for mention in mentions}}
    places: dict[Hashable, list[str]] = defaultdict(list)
    for mention in mentions:
        places[mention.place].append(mention.pair.text)
    awards = {
        place: len({text for text in texts if kinds[text] in ("award", "purpose")})
        for place, texts in places.items()
    }
    repeats = Counter(mention.pair.text for mention in mentions)
    for _, pair, place, features in mentions:
        features += (
            f"kind:{kinds[pair.text]}",
            f"awards here:{band(awards[place])}",
            f"share of awards here:{round(3 * awards[place] / len(places[place]))}",
            f"repeats:{min(repeats[pair.text], 3)}",
            f"words:{band(word_count(pair.text))}",
            *words_of("word", pair.text),
        )
    return mentions


def _kind_of(text: str) -> str:
    lower = text.lower()
    if is_award(text):
        return "award"
    if PURPOSE.match(lower):
        return "purpose"
    if meaning_of(text) or vocabulary.pattern("action").match(lower):
        return "label"
    return "plain"


def _is_tagline(line: Line) -> bool:
    text = line.text
    return len(text) <= MAX_AWARD_CHARS and text[-1] not in ".?。" and ":" not in text[:-1]


def _award_text(line: Line) -> str:
    """The line's award, without a shop's badge or an ornament that stands before it."""
    text, last = visible_text(line), " ".join(line.pieces[-1][0].split())
    if len(line.pieces) > 1 and is_award(last) and not is_award(text) and last[0].isupper():
        text = last
    return clean_label(text) or text
