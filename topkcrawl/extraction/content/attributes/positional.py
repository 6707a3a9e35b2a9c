"""Finds unlabelled facts that stand at the same position in most items, such as an artist."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count, pairwise
from typing import NamedTuple

from topkcrawl.extraction.content.attributes.labelled import is_caption_or_control
from topkcrawl.extraction.content.attributes.pairs import Origin, Pair, clean_label, is_label
from topkcrawl.extraction.content.attributes.unlabelled import MIN_NOUN_CHARS, column_name
from topkcrawl.extraction.content.item_text import ItemText
from topkcrawl.extraction.content.names.parts import Name, is_award, most, word_count
from topkcrawl.extraction.content.sections import Section
from topkcrawl.extraction.content.visible_text import is_split_by_ruby, is_visible, visible_text
from topkcrawl.extraction.dates.years import ANY_YEAR
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.model import Line, Node, Page, Region
from topkcrawl.items import Title

MIN_ITEMS = 3
NEEDED_SHARE = 0.7
MAX_SAME_SHARE = 0.8  # of a position's texts; more is a button or a label
MAX_LINES = 8
MAX_WORDS = 12
MAX_USUAL_WORDS = 6
MAX_LINE_CHARS = 140
MAX_COLUMNS = 8
MAX_CONNECTING_WORDS = 3
MAX_SUFFIX_CHARS = 2  # "M", "km", "%"
DIVIDER = re.compile(r"\s[|•·]\s|(?<=\w) by (?=\w)")
NOUN = re.compile(r" ([^\W\d]+)")
FIGURE = re.compile(r"\W{0,3}\d")
SENTENCE_END = re.compile(r"(?:\w{4}\.|^\S+ \S+ .*[^.]{3}\.|[。！:：…]|\.\.\.)[\"”’»]?$")
LABELLED = re.compile(r"[^\W\d]\s?[:：]")
ORNAMENT = re.compile(r"^(?:(?![*¡¿][^\W\d])[^\w$€£¥￥₹(\[\"“'‘«+\-−.#@<>~≈])+|[\s|•·,;]+$")
# What a page's author calls the element.
CLASS_LABELS = re.compile(
    r"(?<![a-z])(artist|singer|author|director|publisher|developer|brand|team|genre|category"
    r"|country|location|address|language)s?(?![a-z])"
)
COUNT_LABELS = re.compile(r"(?<![a-z])(votes|reviews|views|points)(?![a-z])")
PAID_LINK = re.compile("nofollow|sponsored")
SINGLE_LABELS = ("Amount", "Rating")  # a second one would be a guess


class Field(NamedTuple):
    text: str
    node: Node
    line: Line


Position = dict[int, Field]  # the field of each item that has one there


def positional_pairs(items: list[ItemText], page: Page, title: Title) -> Iterator[tuple[int, Pair]]:
    """Yields (item index, pair) for the facts near each name that no pair holds yet."""
    sections, names = [item.section for item in items], [item.name for item in items]
    pairs = [item.pairs for item in items]
    if len(sections) < MIN_ITEMS:
        return
    found: dict[tuple[object, ...], dict[int, list[Field]]] = {}
    for at, (section, own) in enumerate(zip(sections, pairs, strict=True)):
        known = [names[at].text, *(pair.text for pair in own if pair.origin != Origin.ROW)]
        read = {line for pair in own for line in pair.lines}
        for line in _near_lines(section, _end_of(sections, at), page):
            if line in read or not _may_be_detail(line, section.lead.line, page):
                continue
            for field in _fields(line):
                if field.text not in known:
                    key = _position_key(field, section)
                    found.setdefault(key, {}).setdefault(at, []).append(field)
    taken = Counter(label for own in pairs for label in {pair.label for pair in own})
    positions = chain.from_iterable(map(_aligned, found.values()))
    for position in [p for p in positions if _is_column(p, names)][:MAX_COLUMNS]:
        label = _label(position, title)
        # Which of an item's prices is its own is judged with all of them in view.
        if label == "Price" or (label in SINGLE_LABELS and 2 * taken[label] > len(sections)):
            continue
        if taken[label] and label not in SINGLE_LABELS:
            label = next(free for n in count(2) if not taken[free := f"{label} {n}"])
        taken[label] += len(position)
        for at, field in (_set_apart(position, sections, page) | position).items():
            yield at, Pair(label, field.text, Origin.BARE, (field.line,))


def _set_apart(position: Position, sections: list[Section], page: Page) -> Position:
    """The field of a first item with markup of its own: the line as far below its name."""
    lead = sections[0].lead.line
    offsets = {field.line.index - sections[at].lead.line.index for at, field in position.items()}
    index, usual = lead.index + min(offsets), next(iter(position.values()))
    is_apart = lead.block.path != sections[1].lead.line.block.path
    if 0 in position or not is_apart or len(offsets) > 1 or index >= sections[0].end:
        return {}
    fields = _fields(page.lines[index])
    is_alike = len(fields) == 1 and bool(FIGURE.match(fields[0].text)) == bool(
        FIGURE.match(usual.text)
    )
    return {0: fields[0]} if is_alike and word_count(fields[0].text) <= MAX_USUAL_WORDS else {}


def _end_of(sections: list[Section], at: int) -> int:
    """Where an item's lines end. A table may give each item a second row for its details."""
    section = sections[at]
    if not section.card or section.card.tag != "tr":
        return section.end
    before, after = (sections[min(at, len(sections) - 2) + n] for n in (0, 1))
    table = section.card.parent or section.card
    return min(section.end + max(after.start - before.end, 0), table.end)


def _near_lines(section: Section, end: int, page: Page) -> Iterator[Line]:
    """The lines that may hold details: all of a card's, or those above the first paragraph."""
    lead, card = section.lead.line, section.card
    is_card = card and card.end >= section.end and section.end - lead.index <= MAX_LINES
    above = page.lines[max(section.start, lead.index - 1) : lead.index]
    yield from (line for line in above if ANY_YEAR.search(line.text) and " " in line.text)  # a date
    for line in page.lines[lead.index + 1 : min(end, lead.index + 1 + MAX_LINES)]:
        if len(line.text) > MAX_LINE_CHARS or line.text[-1] in ":：":
            if not is_card:
                return
        else:
            yield line


def _may_be_detail(line: Line, lead: Line, page: Page) -> bool:
    if not is_visible(line) or (lead.block.visible and not line.block.visible):
        return False
    if any(
        is_split_by_ruby(*pair) for pair in pairwise(page.lines[line.index - 1 : line.index + 2])
    ):
        return False
    if (item := line.block.closest("li", "table")) and item.start > lead.index:
        return False  # a bullet or a table's cell, whose position says nothing
    if line.region & ~lead.region == Region.CAPTION and line.index == lead.index + 1:
        # Charts call the line under a title its caption, too.
        is_pictured = any(at == line.index for at, _ in page.images)
        return not is_pictured and not line.block.closest("figure", "figcaption")
    return not is_caption_or_control(line, lead) and not line.region & ~lead.region


def _fields(line: Line) -> list[Field]:
    """Splits a line into fields: at its elements if it holds figures, else at its dividers."""
    text = visible_text(line)
    if LABELLED.search(text):
        return []
    parts = _elements(line) if text == line.text and len(line.pieces) > 1 else []
    if len(parts) < 2 or not any(FIGURE.match(part) for part, _ in parts):
        is_cut = FIGURE.match(text) or " by " not in text
        node = line.lead if len(parts) == 1 or len(line.pieces) == 1 else line.block
        parts = [(part, node) for part in (DIVIDER.split(text) if is_cut else [text])]
    elif not FIGURE.match(parts[0][0]) and len(parts) == 2 and FIGURE.match(parts[1][0]):
        return []  # a label and its figure
    tidied = ((ORNAMENT.sub("", " ".join(part.split())), node) for part, node in parts)
    return [Field(part, node, line) for part, node in tidied if any(map(str.isalnum, part))]


def _elements(line: Line) -> list[tuple[str, Node]]:
    """The text of each element of a line. Empty where they only mark up words of a phrase."""
    parts: list[tuple[str, Node]] = []
    gap, connecting = "", 0
    for text, node in line.pieces:
        words = text.strip()
        if not any(map(str.isalnum, words)):
            gap += text
            continue
        last = parts[-1][0] if parts else ""
        is_glued = last and not any(map(str.isspace, last[-1] + gap + text[0]))
        is_ending = is_glued and (gap or len(words) <= MAX_SUFFIX_CHARS or not words[0].isalnum())
        is_unit = last.rstrip()[-1:].isdigit() and words[0].islower() and not gap.strip()
        if is_ending or (is_unit and not node.link):
            parts[-1] = (last + gap + text, parts[-1][1])
        elif node is line.block and not FIGURE.match(words):
            connecting += word_count(words)
        else:
            sign = gap.split()[-1] if gap.strip() and gap.split()[-1] in "$€£¥₹-−+" else ""
            parts.append((sign + text.lstrip(), node))
        gap = ""
    if parts and gap.strip():
        parts[-1] = (parts[-1][0] + gap, parts[-1][1])
    return parts if connecting <= MAX_CONNECTING_WORDS else []


def _position_key(field: Field, section: Section) -> tuple[object, ...]:
    """A key for the field's position in its item."""
    # A figure is keyed by what it counts, so that a missing one shifts no other.
    block, node = field.line.block, field.node
    is_part = field.text != field.line.text and FIGURE.match(field.text)
    counted = "".join(NOUN.findall(field.text))[:4] if is_part else None
    inner = (node.tag, node.classes.split()[:1]) if is_part or len(field.line.pieces) > 2 else ()
    is_shared = block.tag == "p" and block.classes in ("", section.lead.line.block.classes)
    # Plain paragraphs are told apart by nothing but their order.
    order = field.line.index - section.lead.line.index if is_shared else 0
    is_whole = field.text == ORNAMENT.sub("", field.line.text)
    kind = block.classes.split()[:1] or [str(block.path)]
    return block.tag, *kind, "" if is_whole else str(inner), counted, order


def _aligned(found: dict[int, list[Field]]) -> Iterator[Position]:
    """Splits fields with one key by their order, using the items that have the usual number."""
    usual = Counter(map(len, found.values())).most_common(1)[0][0]
    for n in range(min(usual, MAX_COLUMNS)):
        yield {at: fields[n] for at, fields in found.items() if len(fields) == usual}


def _is_column(position: Position, names: list[Name]) -> bool:
    texts = [field.text for field in position.values()]
    if len(texts) < max(MIN_ITEMS, NEEDED_SHARE * len(names)):
        return False
    if Counter(texts).most_common(1)[0][1] > MAX_SAME_SHARE * len(texts):
        return False
    sizes = sorted(map(word_count, texts))
    if sizes[len(sizes) // 2] > MAX_USUAL_WORDS or sizes[len(sizes) * 9 // 10] > MAX_WORDS:
        return False
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < MAX_WORDS]
    if most([abs(a - b) == 1 for a, b in pairwise(numbers)]):
        return False  # the rank
    return not most([_is_irrelevant(position[at], names[at].text) for at in position], 1 / 3)


def _is_irrelevant(field: Field, name: str) -> bool:
    """Whether the field is a sentence, award, button, shop, credit, age or the name again."""
    text, link = field.text.lower(), field.node.closest("a")
    return bool(
        SENTENCE_END.search(text)
        or is_award(text)
        or name.lower() in text
        or text.endswith(" ago")
        or text[0] == "©"
        or (link is not None and PAID_LINK.search(link.element.get("rel", "")))
        or (field.line.lead.link and vocabulary.pattern("action").match(text))
        or vocabulary.pattern("remark").fullmatch(text.partition(" ")[0])
    )


def _label(position: Position, title: Title) -> str:
    fields = list(position.values())
    first = fields[0]
    tips = {field.node.element.get("title", "") for field in fields}
    if len(tips) == 1 and is_label(tip := clean_label(tips.pop())):
        return tip
    kind = column_name([field.text for field in fields], title)
    if kind in (None, "Location", "Number"):
        words = f"{first.node.classes} {first.node.element.get('itemprop', '')}"
        labels = COUNT_LABELS if kind == "Number" else CLASS_LABELS
        if named := labels.search(f"{words} {first.line.block.classes}".lower()):
            return "Artist" if named[1] == "singer" else named[1].capitalize()
    # What is counted, as in "2,073 stars today".
    nouns = Counter(field.text.partition(" ")[2] for field in fields if FIGURE.match(field.text))
    noun, votes = max(nouns.items(), key=lambda entry: entry[1], default=("", 0))
    is_noun = len(noun) >= MIN_NOUN_CHARS and noun.replace(" ", "").isalpha()
    if not kind and is_noun and votes >= NEEDED_SHARE * len(fields):
        return noun.capitalize()
    return kind or "Detail"
