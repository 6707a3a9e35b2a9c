"""Separates a name from the other elements of its line, such as a ticker, a badge or a price."""

import re
from typing import NamedTuple

from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.content.names import parts
from topkcrawl.extraction.content.names.context import Context
from topkcrawl.extraction.content.names.parts import PATTERN_SHARE, Name, is_award, most, tidy
from topkcrawl.extraction.content.visible_text import visible_text
from topkcrawl.extraction.page.model import Node, Page
from topkcrawl.text import plain_words

MAX_PIECES = 16
MAX_PART_CHARS = 120
MIN_REPEATS = 3  # items to each wording, for a part to be a tag and no name
CODE = re.compile(r"(?=\d?[A-Z])[A-Z\d]{1,6}(?:[.-][A-Z]{1,2})?")
OPENING_MARK = re.compile(r"\s*[-–—|｜/／•·,，:：(（\[【]\s?")
NAMING_CLASS = re.compile(r"name|title", re.IGNORECASE)
OTHER_NAMING_CLASS = re.compile(r"sub|artist|author|brand|first|last|team", re.IGNORECASE)


class Run(NamedTuple):
    """Neighbouring words in one kind of element."""

    text: str
    node: Node


class Cut(NamedTuple):
    name: Name
    head: list[Run]
    tail: list[Run]


def runs_of(lead: Lead, text: str) -> list[Run]:
    """The runs that make up `text`, a part of the lead's line. Marks join the run after them."""
    pieces = lead.line.pieces
    whole = "".join(piece for piece, _ in pieces)
    if len(pieces) > MAX_PIECES or (span := _span(whole, text)) is None:
        return []
    is_contiguous = whole[span[0] : span[1]].split() == text.split()
    if not is_contiguous and visible_text(lead.line) != lead.line.text:
        return []  # something unseen stands between the words
    runs: list[Run] = []
    at, marks = 0, ""
    for piece, node in pieces:
        part = piece[max(span[0] - at, 0) : max(span[1] - at, 0)]
        at += len(piece)
        if not any(map(str.isalnum, part)):
            marks += part
            continue
        is_alike = runs and _kind(runs[-1].node) == _kind(node) and runs[-1].node.link == node.link
        if is_alike and not CODE.fullmatch(part):
            runs[-1] = Run(runs[-1].text + marks + part, runs[-1].node)
        else:
            runs.append(Run(marks + part, node))
        marks = ""
    if runs:
        runs[-1] = Run(runs[-1].text + marks, runs[-1].node)
    return runs


def split_at_elements(names: list[Name], leads: list[Lead]) -> None:
    """Moves badges and additions out of the names. Each kind of element is judged on all items."""
    cuts: dict[tuple[int, tuple[object, ...]], list[Cut]] = {}
    for name, lead in zip(names, leads, strict=True):
        runs = runs_of(lead, name.text) if len(lead.line.pieces) > 1 else []
        for at in range(1, len(runs)):
            cut = Cut(name, runs[:at], runs[at:])
            is_short = len(text_of(cut.tail)) < MAX_PART_CHARS
            if is_short and not parts.has_open_bracket(text_of(cut.head)):
                cuts.setdefault((at, _kind(runs[at].node)), []).append(cut)
    done: set[int] = set()
    for key in sorted(cuts, key=lambda key: key[0]):
        alike = [cut for cut in cuts[key] if id(cut.name) not in done]
        is_badge = _are_badges(alike)
        if is_badge or _are_additions(alike, len(names)):
            for name, head, tail in alike:
                own, other = (tail, head) if is_badge else (head, tail)
                name.text = tidy(text_of(own))
                name.add_part(text_of(other))
                done.add(id(name))


def take_full_names(names: list[Name], context: Context) -> None:
    """Keeps one form of a name that is written twice, as beside its sort key or abbreviation."""
    pairs = [_first_texts(lead, context.page) for lead in context.leads]
    codes = [CODE.fullmatch(first) and second[:1] == first[0] for first, second in pairs]
    are_codes = most(codes, PATTERN_SHARE)
    for name, (first, second) in zip(names, pairs, strict=True):
        if second and are_codes and CODE.fullmatch(first):
            name.text, name.rest = second, name.rest.removeprefix(second)
            name.add("Detail", first)
        elif second and (full := _full_form(first, second)):
            name.text, name.rest = full, name.rest.removeprefix(second)
        elif second and first[-1].islower() and second[0].isupper() and " " not in name.text:
            name.text = name.text.replace(first + second, f"{first} {second}")


def _first_texts(lead: Lead, page: Page) -> tuple[str, str]:
    """The words of the line's first two elements, or a code and the line below it in its cell."""
    line = lead.line
    if len(line.pieces) == 1 and CODE.fullmatch(lead.text):
        cell = line.block.closest("td", "th") or line.block
        return lead.text, page.lines[line.index + 1].text if line.index + 1 < cell.end else ""
    if len(line.pieces) == 1 or len(line.text) > MAX_PART_CHARS or lead.award:
        return "", ""
    texts = (" ".join(text.split()) for text, node in line.pieces if node.tag != "sup")
    first, second, *_ = *(text for text in texts if not text.isdecimal() and text), "", ""
    return first, second if second[:1].isalnum() and first[-1] not in "/:-–—" else ""


def _full_form(first: str, second: str) -> str | None:
    """The one that is "Ana Ruiz", if the other is the same, or "Ruiz, Ana" or "A. Ruiz"."""
    is_second_odd = "," in second or second.isupper() or second[1:2] == "."
    full, other = (first, second) if is_second_odd and "," not in first else (second, first)
    words, others = plain_words(full), plain_words(other)
    is_same = words and (sorted(words) == sorted(others) or others == [words[0][0], *words[1:]])
    return full if is_same else None


def _are_additions(cuts: list[Cut], size: int) -> bool:
    """Whether the tails are additions to the names."""
    # A separate element is not enough, since a first name and a surname may have one each.
    if len(cuts) < 2:
        return False
    pairs = [(text_of(cut.head), text_of(cut.tail)) for cut in cuts]
    if most([is_award(head) or not any(map(str.isalpha, head)) for head, _ in pairs]):
        return False
    is_common = len(cuts) >= PATTERN_SHARE * size
    is_tag = is_common and len({tail for _, tail in pairs}) * MIN_REPEATS <= len(cuts)
    if len({head for head, _ in pairs}) < PATTERN_SHARE * len(cuts):
        return False
    return most([_is_addition(cut, is_common, is_tag) for cut in cuts], PATTERN_SHARE)


def _is_addition(cut: Cut, is_common: bool, is_tag: bool) -> bool:
    head, tail = text_of(cut.head), text_of(cut.tail)
    before, after = cut.head[-1], cut.tail[0]
    if mark := OPENING_MARK.match(after.text):
        # Brackets, dashes and colons are read later, with the evidence for either side.
        return mark[0].strip() in ("/", "／", ",", "，", "•", "·") and not (
            after.node.italic or bool(after.node.link and not before.node.link)
        )
    if not head[-1].isalnum() and head[-1] not in ".!?)）":
        return False
    is_glued = not (before.text[-1].isspace() or after.text[0].isspace())
    is_own_element = after.node not in before.node.lineage()
    is_code = CODE.fullmatch(tail) and len(tail) > 1 and len(head) > 1
    if is_code and is_own_element and (is_glued or (is_common and tail.isalpha())):
        return True
    return bool(
        (is_own_element and (is_tag or parts.PRICE.search(tail) or is_award(tail)))
        or after.node.tag == "small"
        or (_is_naming(before.node) and is_own_element and not _is_naming(after.node))
        or (is_common and is_own_element and before.node.link and not after.node.link)
    )


def _are_badges(cuts: list[Cut]) -> bool:
    """Whether the opening element is an award, or the page calls the next one the name."""

    def is_badge(cut: Cut) -> bool:
        before, after = cut.head[0].node, cut.tail[0].node
        if len(cut.head) > 1 or not before.classes or before in after.lineage():
            return False
        if re.search("badge|award|label", before.classes):
            return True
        is_author = re.search("artist|author", before.classes)
        return bool(is_author or is_award(text_of(cut.head))) and _is_naming(after)

    return most(list(map(is_badge, cuts)), PATTERN_SHARE)


def _is_naming(node: Node) -> bool:
    return bool(NAMING_CLASS.search(node.classes)) and not OTHER_NAMING_CLASS.search(node.classes)


def _kind(node: Node) -> tuple[object, ...]:
    return node.tag, node.classes, node.italic, node.link is None


def text_of(runs: list[Run]) -> str:
    return " ".join("".join(run.text for run in runs).split())


def _span(whole: str, text: str) -> tuple[int, int] | None:
    """Where `text` stands in the line as it was written, with its own white space."""
    start = end = -1
    for word in text.split():
        if (at := whole.find(word, max(end, 0))) < 0:
            return None
        start, end = at if start < 0 else start, at + len(word)
    return (start, end) if start >= 0 else None
