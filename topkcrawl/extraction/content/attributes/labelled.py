"""Finds (label, value) pairs among an item's lines."""

import re
from collections import Counter
from collections.abc import Iterator

from topkcrawl.extraction.candidates.leads import STRONG, emphasis_of
from topkcrawl.extraction.content.attributes.labels import meaning_of
from topkcrawl.extraction.content.attributes.pairs import (
    MAX_LABEL_CHARS,
    Origin,
    Pair,
    clean_label,
    is_label,
)
from topkcrawl.extraction.content.visible_text import visible_text
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.model import Line, Node, Region

MAX_VALUE_CHARS = 400
MAX_BULLETS = 12
MAX_PLAIN_LABEL_WORDS = 4
SHORT_VALUE_WORDS = 7
MAX_FIGURE_WORDS = 3
MAX_TILE_LINES = 3
MAX_PAIR_LINES = 3  # of an element that holds just one label and its value
FIGURE_OFFSET = 3  # room for a sign or a currency before the first digit
LABELLED = re.compile(
    r"([^:：|]{1,50}?)\s?(?:：|(?<!\d):(?!//)|:(?!//|\d)|(?<=\?)(?=\s))\s?(.*)", re.DOTALL
)
DIVIDER = re.compile(
    r"\s?[|•·;]\s?(?=[^:|•·;]{2,30}:)|(?:[,.]|\s[-–—/])\s(?=[A-ZА-Я]\w+(?: \w+){0,2}:\s)"
)


def recurring_texts(sections: list[list[Line]]) -> set[str]:
    """The short texts that most items repeat. These are labels even without a colon."""
    seen: Counter[str] = Counter()
    for lines in sections:
        seen.update({text for line in lines for text in (line.text, _opening(line))})
    needed = max(2, len(sections) / 2)
    usual = (text for text, count in seen.items() if count >= needed)
    return {text for text in usual if is_label(text) and not _is_sentence(text)}


def _is_sentence(text: str) -> bool:
    """Whether the text is a sentence. An abbreviated label such as "Max. wt." is not."""
    return text[-1] in ".!。" and text.count(" ") >= MAX_PLAIN_LABEL_WORDS - 1


def without_unshared_bullets(pairs: list[list[Pair]]) -> list[list[Pair]]:
    """Drops the "Label: text" bullets of lists whose labels differ from item to item."""
    counts = Counter(label for own in pairs for label in {pair.label.lower() for pair in own})
    kept = []
    for own in pairs:
        lists: dict[Node | None, list[Pair]] = {}
        for pair in own:
            if len(pair.lines) == 1 and pair.lines[0].block.tag == "li":
                lists.setdefault(pair.lines[0].block.parent, []).append(pair)
        stray = {
            pair
            for points in lists.values()
            if 2 * sum(counts[point.label.lower()] == 1 for point in points) > len(points)
            for pair in points
            if 2 * counts[pair.label.lower()] < len(pairs) and not meaning_of(pair.label)
        }
        kept.append([pair for pair in own if pair not in stray])
    return kept


def is_caption_or_control(line: Line, lead: Line) -> bool:
    """Whether the line is a caption, comment, button or code, and so holds no attribute."""
    if line.region & ~lead.region & (Region.CAPTION | Region.COMMENTS):
        return True
    is_button = line.region & Region.NAVIGATION and line.block.closest("button")
    return bool(is_button) or line.block.tag == "pre" != lead.block.tag or line.lead.tag == "code"


def labelled_pairs(lines: list[Line], recurring: set[str]) -> Iterator[Pair]:
    at = 0
    while at < len(lines):
        pairs = (
            _within_line(lines[at], recurring)
            or _label_below(lines[at : at + MAX_TILE_LINES], recurring)
            or _label_above(lines[at : at + 1 + MAX_BULLETS], recurring)
        )
        yield from (pair for pair in pairs if _names_attribute(pair.label))
        at += len(pairs[0].lines) if pairs else 1


def pairs_in_text(text: str, origin: Origin, lines: tuple[Line, ...] = ()) -> list[Pair]:
    """Each pair of "Height: 828 m | Floors: 163". The text must open with a label."""
    parts = DIVIDER.split(text) if text.count(":") > 1 else [text]
    return [
        Pair(clean_label(match[1]), match[2].strip(" ,;|•·"), origin, lines)
        for match in map(LABELLED.fullmatch, parts)
        if match and match[2] and is_label(match[1]) and len(match[2]) <= MAX_VALUE_CHARS
    ]


def _names_attribute(label: str) -> bool:
    is_whole = label.count("(") == label.count(")") and label[:1] not in "("
    return is_whole and not vocabulary.pattern("remark").fullmatch(label.lower())


def _opening(line: Line) -> str:
    """The text of the element that opens a line of several."""
    pieces = [text for text, _ in line.pieces if not text.isspace()]
    return " ".join(pieces[0].split()) if len(pieces) > 1 else ""


def _within_line(line: Line, recurring: set[str]) -> list[Pair]:
    is_set_off = line.lead is not line.block and not line.lead.link
    if ":" in line.text or "：" in line.text or "?" in line.text[:MAX_LABEL_CHARS]:
        pairs = [
            pair._replace(origin=Origin.RECURRING) if pair.label.endswith("?") else pair
            for part in _parts(line)
            for pair in pairs_in_text(part, Origin.MARKED, (line,))
            # Otherwise it is a sentence that happens to hold a colon.
            if is_set_off or pair.label.count(" ") < MAX_PLAIN_LABEL_WORDS or _is_short(pair.text)
        ]
        if pairs:
            return pairs
    opening = _opening(line)
    if opening in recurring and line.text.startswith(opening) and not line.lead.link:
        value = visible_text(line).removeprefix(opening).lstrip(" :-–—")
        is_figure = _opens_with_figure(value) and _is_short(value)
        is_value = 0 < len(value) <= MAX_VALUE_CHARS and not value[0].islower()
        is_short = opening.count(" ") < MAX_PLAIN_LABEL_WORDS or is_figure
        if is_value and is_short and not opening[0].islower() and (is_set_off or is_figure):
            return [Pair(clean_label(opening), value, Origin.RECURRING, (line,))]
    return []


def _opens_with_figure(text: str) -> bool:
    return any(map(str.isdecimal, text[:FIGURE_OFFSET]))


def _is_short(text: str) -> bool:
    return text.count(" ") < SHORT_VALUE_WORDS


def _parts(line: Line) -> list[str]:
    """Splits a line that holds several pairs, each with its label in an element of its own."""
    if line.text.count(":") < 2:
        return [visible_text(line)]
    parts, was_bold = [""], True
    for text, node in line.pieces:
        if words := text.strip():
            is_bold = emphasis_of(node, line.block) == STRONG
            is_own_label = words[-1] == ":" and words[0].isupper() and is_label(words)
            if ((is_bold and not was_bold) or is_own_label) and ":" in parts[-1].strip()[:-1]:
                parts.append("")
            was_bold = is_bold
        parts[-1] += text
    whole = all(":" in part for part in parts)
    return [" ".join(part.split()) for part in parts] if whole else [visible_text(line)]


def _label_below(lines: list[Line], recurring: set[str]) -> list[Pair]:
    """The pair of a tile: a figure above its caption, in an element that holds nothing else."""
    if len(lines) < 2 or lines[1].text not in recurring or lines[1].lead.link:
        return []
    figure = lines[0]
    tile = figure.block.common_ancestor(lines[1].block)
    caption = lines[1 : tile.end - tile.start]
    is_figure = _opens_with_figure(figure.text) and figure.text.count(" ") < MAX_FIGURE_WORDS
    is_tile = tile.start == figure.index and tile.end <= lines[-1].index + 1
    label = " ".join(line.text for line in caption)
    if is_figure and is_tile and all(map(_may_be_label, caption)) and label:
        is_whole = all(line.text in recurring for line in caption)
        pair = Pair(clean_label(label), visible_text(figure), Origin.RECURRING, (*caption, figure))
        return [pair] if is_whole else []
    return []


def _may_be_label(line: Line) -> bool:
    return line.text[-1] != ":" and not vocabulary.pattern("action").match(line.text.lower())


def _label_above(lines: list[Line], recurring: set[str]) -> list[Pair]:
    label = lines[0]
    is_marked = label.text[-1] in ":：" or label.block.tag == "dt"
    is_recurring = label.text in recurring and not label.lead.link and _may_be_label(label)
    if len(lines) < 2 or not (is_label(label.text) if is_marked else is_recurring):
        return []
    value = _value_below(label, lines[1:], recurring)
    text = "; ".join(map(visible_text, value))
    if not value or len(text) > MAX_VALUE_CHARS * len(value):
        return []
    origin = Origin.MARKED if is_marked else Origin.RECURRING
    return [Pair(clean_label(label.text), text, origin, (label, *value))]


def _value_below(label: Line, below: list[Line], recurring: set[str]) -> list[Line]:
    first = below[0]
    if first.index > label.index + 1:  # a table or a caption stood between them
        return []
    item = first.block.closest("li")
    if item and item.parent and item.start > label.index:
        if item.parent.start <= label.index:  # two bullets of one list
            return []
        bullets = [line for line in below if line.index < item.parent.end]
        found = (LABELLED.fullmatch(line.text) for line in bullets)
        specifications = sum(bool(match and match[2] and _is_short(match[2])) for match in found)
        return bullets if specifications < len(bullets) / 2 else []
    if label.block.tag == "dt":
        end = next((at for at, line in enumerate(below) if not line.block.closest("dd")), None)
        return below[:end]
    both = label.block.common_ancestor(first.block)
    if both.start == label.index and both.end - both.start <= MAX_PAIR_LINES:
        return [first]
    box = label.block.parent
    if box and box.start < label.index and box.end == label.index + 1:
        return []  # the label closes its element, so what follows belongs to another
    match = LABELLED.fullmatch(first.text)
    is_next_label = first.text in recurring and label.text[-1] != ":"
    return [] if is_next_label or first.block.heading or (match and is_label(match[1])) else [first]
