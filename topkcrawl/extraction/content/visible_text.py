"""The visible text of a line: without sort keys, footnote marks, ruby and struck-out prices."""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise, takewhile

from topkcrawl.extraction.page.model import Line, Node, Page
from topkcrawl.extraction.page.parse import INLINE, INVISIBLE_CHARACTERS

RUBY_TAGS = {"ruby", "rb", "rt", "rp"}
MAX_PIECES = 80
CONTEXT_CHARS = 30
SIGN = r"(?:[$€£¥₹₽₩₺]|\b(?:USD|EUR|GBP|CHF|zł|kr|Kč|руб)(?![^\W\d]))"
WHOLE = r"(?<![\d.,])\d+(?:[,.\s]\d{3})*"
OPEN_PRICE = re.compile(rf"(?:({SIGN})\s*)?({WHOLE})([.,]?)\s*({SIGN})?\s*$")
CENTS = re.compile(rf"({SIGN})?\s?([.,]?)(\d\d)(?:\s?({SIGN}))?")
FIGURE_PART = re.compile(r"\s*[$€£¥₹₽₩₺]?\s?[.,]?\d|[$€£¥₹★]+$")
OPENS_WITH_SIGN = re.compile(rf"\s*{SIGN}")
FOOTNOTE_MARK = re.compile(
    r"(?:\(?(?:[※*注]?\d{1,3}|※|[a-z]|[*†‡§¶]{1,3})(?!\w)\)?[,\s]*|\[[^\[\]]{1,30}\]){1,4}|[\[\],]"
)
DIGIT = re.compile(r"\d")
EXPONENT = re.compile(r"[-−+]?\d{1,3}")
BASE = re.compile(r"(?:[×x·*~≈<>(]\s?|^\s*)10$")
FRACTION_BAR = ("/", "⁄")
UNIT = re.compile(r"(?<![^\W\d])(?:[kcmd]?m|[кс]?м|ft|mi|in|yd|s)$", re.IGNORECASE)
RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# The text of an icon font's element is the icon's name.
HIDDEN_CLASS = re.compile(r"\bsort-?key\b|\bmaterial-(?:icons|symbols)")
GREYED_CLASS = re.compile(r"inactive|muted|gr[ae]y|disabled|empty|faded|\boff\b")
OFF_SCREEN_CLASS = re.compile(
    r"(?<!not-)sr-only|visually-?hidden|screen-?reader|off-?screen|show-for-sr", re.IGNORECASE
)
STRUCK_CLASS = re.compile(
    r"(?:^|\s|text-|price[-_]{1,2})(?:strike(?:-?through)?|line-through)(?!\S)"
    r"|(?<!has-)(?<!with-)(?<!no-)\b(?:(?:old|was)[-_]*price|price[-_]*(?:old|was))\b",
    re.IGNORECASE,
)
CENTS_CLASS = re.compile(r"frac|cents?\b|decimal|penn", re.IGNORECASE)
NOTE_CLASS = re.compile(r"\breference\b|footnote", re.IGNORECASE)


class Appearance(Enum):
    """How a piece of text appears to a reader."""

    PLAIN = auto()
    HIDDEN = auto()  # hidden, or a reading aid above the text
    STRUCK = auto()
    OFF_SCREEN = auto()  # for screen readers alone
    ARIA_HIDDEN = auto()  # for the eye alone
    RAISED = auto()
    NOTE = auto()


TAG_APPEARANCES = dict.fromkeys(("del", "s", "strike"), Appearance.STRUCK)
TAG_APPEARANCES["sup"] = Appearance.RAISED
Run = tuple[str, Node, Appearance]


def visible_text(line: Line) -> str:
    """The line's visible text. A wholly hidden line keeps its text: see `is_visible`."""
    if len(line.pieces) == 1 or len(line.pieces) > MAX_PIECES:
        return line.text
    if line.shown is None:
        line.shown = _visible(line.pieces, line.block, line.text) or line.text
    return line.shown


def visible_part(line: Line, part: str) -> str:
    """The visible text of some words of a line, such as a name. Empty if all are hidden."""
    if not part or visible_text(line) == line.text:
        return part
    written = "".join(text for text, _ in line.pieces)
    if not (found := re.search(r"\s+".join(map(re.escape, part.split())), written)):
        return part
    span = found.span()
    pieces, at = [], 0
    for text, node in line.pieces:
        pieces.append((text[max(span[0] - at, 0) : max(span[1] - at, 0)], node))
        at += len(text)
    return _visible([piece for piece in pieces if piece[0]], line.block, part)


def is_split_by_ruby(before: Line, line: Line) -> bool:
    """Whether two lines are one on the screen, and only a ruby annotation splits them."""
    if before.block.tag not in RUBY_TAGS and line.block.tag not in RUBY_TAGS:
        return False
    first, second = (
        next(node for node in own.block.lineage() if node.tag not in RUBY_TAGS | INLINE)
        for own in (before, line)
    )
    return first is second


def rest_after_ruby(line: Line, page: Page) -> str:
    """The visible text that continues the line after a ruby annotation."""
    following = pairwise(page.lines[line.index : line.index + MAX_PIECES])
    joined = (after for _, after in takewhile(lambda pair: is_split_by_ruby(*pair), following))
    return "".join(visible_text(after) for after in joined if is_visible(after))


def _visible(pieces: list[tuple[str, Node]], block: Node, written: str) -> str:
    runs = [(text, node, _appearance_in(node, block)) for text, node in pieces]
    if all(appearance is Appearance.PLAIN for _, _, appearance in runs) and not _splits_figure(
        runs
    ):
        return written
    text = _joined(_without_hidden(runs))
    for character in INVISIBLE_CHARACTERS:
        text = text.replace(character, "")
    return " ".join(text.split())


def is_visible(line: Line) -> bool:
    """Whether the line is more than a ruby annotation, a sort key or a struck-out price."""
    block = line.block
    if block.tag in ("rt", "rp"):
        return False
    if len(line.text) > CONTEXT_CHARS:
        return True
    is_sort_key = _appearance_of_class(line.lead.classes) is Appearance.HIDDEN
    has_digits = bool(DIGIT.search(line.text))
    if not (is_sort_key or has_digits):
        return True
    if block.parent and block.parent.end - block.parent.start == 1:
        block = block.parent
    appearances = {_appearance_in(node, block) for text, node in line.pieces if not text.isspace()}
    is_one_line = block.end - block.start == 1
    is_struck = appearances == {Appearance.STRUCK} or (
        is_one_line and _appearance(block) is Appearance.STRUCK
    )
    return not (is_struck and has_digits) and (not is_sort_key or len(appearances) > 1)


def _appearance_in(node: Node, block: Node) -> Appearance:
    if block.visible and not node.visible:
        return (
            Appearance.OFF_SCREEN
            if _appearance(node) is Appearance.OFF_SCREEN
            else Appearance.HIDDEN
        )
    found = Appearance.PLAIN
    while node is not block and node.parent:
        appearance = _appearance(node)
        if appearance in (Appearance.HIDDEN, Appearance.STRUCK, Appearance.NOTE):
            return appearance
        found = appearance if found is Appearance.PLAIN else found
        node = node.parent
    return found


def _appearance(node: Node) -> Appearance:
    if node.classes and (appearance := _appearance_of_class(node.classes)) is not Appearance.PLAIN:
        return appearance
    if node.tag in TAG_APPEARANCES:
        return TAG_APPEARANCES[node.tag]
    if style := node.element.get("style"):
        if "line-through" in style:
            return Appearance.STRUCK
        if "super" in style:
            return Appearance.RAISED
    return Appearance.ARIA_HIDDEN if node.element.get("aria-hidden") == "true" else Appearance.PLAIN


@lru_cache(maxsize=2048)
def _appearance_of_class(classes: str) -> Appearance:
    for pattern, appearance in (
        (HIDDEN_CLASS, Appearance.HIDDEN),
        (STRUCK_CLASS, Appearance.STRUCK),
        (OFF_SCREEN_CLASS, Appearance.OFF_SCREEN),
        (NOTE_CLASS, Appearance.NOTE),
    ):
        if pattern.search(classes):
            return appearance
    return Appearance.PLAIN


def _splits_figure(runs: list[Run]) -> bool:
    """Whether a later element holds cents, or other digits or signs of a figure."""
    return any(len(text) < CONTEXT_CHARS and FIGURE_PART.match(text) for text, _, _ in runs[1:])


def _without_hidden(runs: list[Run]) -> list[Run]:
    """Drops hidden runs. Of two copies of a figure, the screen reader's is kept, being whole."""
    runs = [run for run in runs if run[2] not in (Appearance.HIDDEN, Appearance.STRUCK)]
    spoken = "".join(text for text, _, appearance in runs if appearance is Appearance.OFF_SCREEN)
    if not spoken:
        return runs
    figures = _digits(spoken)
    if figures and figures.startswith(
        _digits(
            "".join(text for text, _, appearance in runs if appearance is Appearance.ARIA_HIDDEN)
        )
    ):
        runs = [run for run in runs if run[2] is not Appearance.ARIA_HIDDEN]
    rest = "".join(text for text, _, appearance in runs if appearance is not Appearance.OFF_SCREEN)
    if not any(map(str.isalnum, rest)):
        return runs
    return [
        (f" {text} " if appearance is Appearance.OFF_SCREEN else text, node, appearance)
        for text, node, appearance in runs
        if appearance is not Appearance.OFF_SCREEN
        or text.rstrip().endswith(":")
        or _digits(text) not in _digits(rest)
    ]


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))


def _joined(runs: list[Run]) -> str:
    shown = ""
    for at, (text, node, appearance) in enumerate(runs):
        word, before = text.strip(), shown[-CONTEXT_CHARS:]
        is_raised = appearance is Appearance.RAISED
        is_note = appearance is Appearance.NOTE or (is_raised and (node.link or "").startswith("#"))
        if is_note and (FOOTNOTE_MARK.fullmatch(word) or (node.closest("sup") and word)):
            continue
        if (cents := CENTS.fullmatch(word)) and (price := OPEN_PRICE.search(before)):
            after = "".join(text for text, _, _ in runs[at + 1 : at + 3])
            sign = price[4] or cents[1] or cents[4]
            is_money = price[1] or sign or OPENS_WITH_SIGN.match(after)
            is_classed = CENTS_CLASS.search(node.classes)
            is_smaller = node.size < runs[at - 1][1].size
            if is_classed or (is_money and (is_raised or is_smaller)):
                mark = price[3] or cents[2] or ("," if "." in price[2] else ".")
                shown = shown[: len(shown) - len(before) + price.end(2)]
                shown += f"{mark}{cents[3]}{f' {sign}' if sign else ''}"
                shown += " " * text[-1].isspace()
                continue
        following = "".join(text for text, _, _ in runs[at + 1 : at + 3])
        if is_raised and word.isdecimal() and following.startswith(FRACTION_BAR):
            shown += f" {word}⁄"
        elif before.endswith("⁄"):
            shown += text.lstrip("/⁄")
        elif is_raised and EXPONENT.fullmatch(word) and _is_power(before, word):
            shown += text.translate(RAISED)
        elif not (is_raised and shown.strip() and _is_footnote(word, before)):
            shown += _beside(before, text, node, runs[at - 1][1]) if at else text
    return shown


def _is_power(before: str, exponent: str) -> bool:
    return bool(BASE.search(before)) or (before == "2" and len(exponent) > 1)


def _beside(before: str, text: str, node: Node, previous: Node) -> str:
    """The text of an element, kept apart from a figure before it that it is no part of."""
    if text and not text.strip("$€£¥₹★") and GREYED_CLASS.search(node.classes):
        return "☆" * text.count("★")  # the rest of a scale
    if not (before.rstrip()[-1:].isdecimal() and text.lstrip()[:1].isdecimal()):
        return text
    if node.tag == "sub":
        return text.translate(LOWERED)
    is_other = node.tag == "small" or (node.classes and node.classes != previous.classes)
    is_number = before.replace(",", "").replace(".", "").strip().isdecimal()
    # Outside a table's cell, each element of a line may become a column of its own.
    return f" ({text.strip()})" if is_other and is_number and node.closest("td") else text


def _is_footnote(word: str, before: str) -> bool:
    """Whether raised text is a footnote mark, and not a power (km²) or an ordinal's ending (2e)."""
    if word in ("2", "3") and UNIT.search(before):
        return False
    if word[:1].isupper() and word.isalpha() and not before[-1:].isdigit():
        return True  # "R" or "Injury", explained below a table
    is_ordinal = word in ("e", "o") and before[-1:].isalnum()
    return not is_ordinal and bool(FOOTNOTE_MARK.fullmatch(word))
