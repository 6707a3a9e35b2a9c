"""The visible text of a line: without sort keys, footnote marks, ruby and struck-out prices."""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise, takewhile

from topkcrawl.page.model import Line, Node, Page
from topkcrawl.page.parse import INLINE, INVISIBLE_CHARACTERS

RUBY_TAGS = {"ruby", "rb", "rt", "rp"}
MAX_PIECES = 80
CONTEXT_CHARS = 30
SIGN = r"(?:[$€£¥₹₽₩₺]|\b(?:USD|EUR|GBP|CHF|zł|kr|Kč|руб)(?![^\W\d]))"
WHOLE = r"(?<![\d.,])\d+(?:[,.\s]\d{3})*"
OPEN_PRICE = re.compile(rf"(?:({SIGN})\s*)?({WHOLE})([.,]?)\s*({SIGN})?\s*$")
CENTS = re.compile(rf"({SIGN})?\s?([.,]?)(\d\d)(?:\s?({SIGN}))?")
OPENS_WITH_SIGN = re.compile(rf"\s*{SIGN}")
FOOTNOTE_MARK = re.compile(
    r"(?:\(?(?:[※*注]?\d{1,3}|※|[a-z]|[*†‡§¶]{1,3})(?!\w)\)?[,\s]*|\[[^\[\]]{1,30}\]){1,4}|[\[\],]"
)
EXPONENT = re.compile(r"[-−+]?\d{1,3}")
BASE = re.compile(r"(?:[×x·*]\s?|^)10$")
UNIT = re.compile(r"(?<![^\W\d])(?:[kcmd]?m|[кс]?м|ft|mi|in|yd|s)$", re.IGNORECASE)
RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
SORT_KEY_CLASS = re.compile(r"\bsort-?key\b")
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


class Look(Enum):
    """How a piece of text appears to a reader."""

    PLAIN = auto()
    UNSEEN = auto()  # hidden, or a reading aid above the text
    STRUCK = auto()
    OFF_SCREEN = auto()  # for screen readers alone
    UNSPOKEN = auto()  # for the eye alone
    RAISED = auto()
    NOTE = auto()


TAG_LOOKS = {
    "del": Look.STRUCK, "s": Look.STRUCK, "strike": Look.STRUCK, "sup": Look.RAISED,
}  # fmt: skip
Run = tuple[str, Node, Look]


def shown_text(line: Line) -> str:
    """The line's visible text. A wholly hidden line keeps its text: see `is_shown`."""
    if len(line.pieces) == 1 or len(line.pieces) > MAX_PIECES:
        return line.text
    return _shown(line.pieces, line.block, line.text) or line.text


def shown_part(line: Line, part: str) -> str:
    """The visible text of some words of a line, such as a name. Empty if all are hidden."""
    if not part or shown_text(line) == line.text:
        return part
    written = "".join(text for text, _ in line.pieces)
    if not (found := re.search(r"\s+".join(map(re.escape, part.split())), written)):
        return part
    span = found.span()
    pieces, at = [], 0
    for text, node in line.pieces:
        pieces.append((text[max(span[0] - at, 0) : max(span[1] - at, 0)], node))
        at += len(text)
    return _shown([piece for piece in pieces if piece[0]], line.block, part)


def runs_on(before: Line, line: Line) -> bool:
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
    joined = (after for _, after in takewhile(lambda pair: runs_on(*pair), following))
    return "".join(shown_text(after) for after in joined if is_shown(after))


def _shown(pieces: list[tuple[str, Node]], block: Node, written: str) -> str:
    runs = [(text, node, _look_within(node, block)) for text, node in pieces]
    if all(look is Look.PLAIN for _, _, look in runs) and not _has_cents(runs):
        return written
    text = _joined(_seen(runs))
    for character in INVISIBLE_CHARACTERS:
        text = text.replace(character, "")
    return " ".join(text.split())


def is_shown(line: Line) -> bool:
    """Whether the line is more than a ruby annotation, a sort key or a struck-out price."""
    block = line.block
    if block.tag in ("rt", "rp"):
        return False
    if len(line.text) > CONTEXT_CHARS:
        return True
    is_sort_key = _look_of_class(line.lead.classes) is Look.UNSEEN
    has_digits = any(map(str.isdigit, line.text))
    if not (is_sort_key or has_digits):
        return True
    if block.parent and block.parent.end - block.parent.start == 1:
        block = block.parent
    looks = {_look_within(node, block) for text, node in line.pieces if not text.isspace()}
    is_one_line = block.end - block.start == 1
    is_struck = looks == {Look.STRUCK} or (is_one_line and _look(block) is Look.STRUCK)
    return not (is_struck and has_digits) and (not is_sort_key or len(looks) > 1)


def _look_within(node: Node, block: Node) -> Look:
    if block.visible and not node.visible:
        return Look.OFF_SCREEN if _look(node) is Look.OFF_SCREEN else Look.UNSEEN
    found = Look.PLAIN
    while node is not block and node.parent:
        look = _look(node)
        if look in (Look.UNSEEN, Look.STRUCK, Look.NOTE):
            return look
        found = look if found is Look.PLAIN else found
        node = node.parent
    return found


def _look(node: Node) -> Look:
    if node.classes and (look := _look_of_class(node.classes)) is not Look.PLAIN:
        return look
    if node.tag in TAG_LOOKS:
        return TAG_LOOKS[node.tag]
    if style := node.element.get("style"):
        if "line-through" in style:
            return Look.STRUCK
        if "super" in style:
            return Look.RAISED
    return Look.UNSPOKEN if node.element.get("aria-hidden") == "true" else Look.PLAIN


@lru_cache(maxsize=2048)
def _look_of_class(classes: str) -> Look:
    for pattern, look in (
        (SORT_KEY_CLASS, Look.UNSEEN),
        (STRUCK_CLASS, Look.STRUCK),
        (OFF_SCREEN_CLASS, Look.OFF_SCREEN),
        (NOTE_CLASS, Look.NOTE),
    ):
        if pattern.search(classes):
            return look
    return Look.PLAIN


def _has_cents(runs: list[Run]) -> bool:
    return any(len(text) < CONTEXT_CHARS and CENTS.fullmatch(text.strip()) for text, _, _ in runs)


def _seen(runs: list[Run]) -> list[Run]:
    """Drops hidden runs. Of two copies of a figure, the screen reader's is kept, being whole."""
    runs = [run for run in runs if run[2] not in (Look.UNSEEN, Look.STRUCK)]
    spoken = "".join(text for text, _, look in runs if look is Look.OFF_SCREEN)
    if not spoken:
        return runs
    figures = _digits(spoken)
    if figures and figures.startswith(
        _digits("".join(text for text, _, look in runs if look is Look.UNSPOKEN))
    ):
        runs = [run for run in runs if run[2] is not Look.UNSPOKEN]
    rest = "".join(text for text, _, look in runs if look is not Look.OFF_SCREEN)
    if not any(map(str.isalnum, rest)):
        return runs
    return [
        (f" {text} " if look is Look.OFF_SCREEN else text, node, look)
        for text, node, look in runs
        if look is not Look.OFF_SCREEN
        or text.rstrip().endswith(":")
        or _digits(text) not in _digits(rest)
    ]


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))


def _joined(runs: list[Run]) -> str:
    shown = ""
    for at, (text, node, look) in enumerate(runs):
        word, before = text.strip(), shown[-CONTEXT_CHARS:]
        is_raised = look is Look.RAISED
        is_note = look is Look.NOTE or (is_raised and (node.link or "").startswith("#"))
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
        if is_raised and EXPONENT.fullmatch(word) and BASE.search(before) and before != "10":
            text = text.translate(RAISED)
        elif is_raised and shown.strip() and _is_footnote(word, before):
            continue
        shown += text
    return shown


def _is_footnote(word: str, before: str) -> bool:
    """Whether raised text is a footnote mark, and not a power (km²) or an ordinal's ending (2e)."""
    if word in ("2", "3") and UNIT.search(before):
        return False
    is_ordinal = word in ("e", "o") and before[-1:].isalnum()
    return not is_ordinal and bool(FOOTNOTE_MARK.fullmatch(word))
