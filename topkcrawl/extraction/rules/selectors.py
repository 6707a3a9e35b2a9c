"""Generalises example elements to a CSS selector. Rules and clients' mends both learn this way."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import cast

from lxml.cssselect import CSSSelector
from lxml.etree import _Element

from topkcrawl.extraction.candidates.clusters import VARYING_CLASS
from topkcrawl.extraction.page.model import Line, Node

# Names with digits are often made for one post or one build, and these for one state.
STABLE_NAME = re.compile(r"(?!.*(?:odd|even|first|last|active|current))[a-z_][a-z_-]*", re.I)
NAME = re.compile(r"[a-z_][\w-]*", re.IGNORECASE | re.ASCII)
MIN_STEPS = 3
MAX_POSITIONS_COMPARED = 50
RECORD_TAGS = ("li", "tr", "dt", "article")

Level = list[Node]  # the examples, or their ancestors at one depth


@lru_cache(maxsize=256)
def compiled(selector: str) -> CSSSelector:
    return CSSSelector(selector, translator="html")


def roots_of(lines: Iterable[Line]) -> list[_Element]:
    """The documents that these lines come from. A list over several pages has several."""
    return list(dict.fromkeys(line.block.element.getroottree().getroot() for line in lines))


def select(selector: str, roots: list[_Element]) -> list[_Element]:
    return [found for root in roots for found in cast(list[_Element], compiled(selector)(root))]


@lru_cache(maxsize=4096)
def first_class(classes: str) -> str:
    """The first class that does not vary. Later ones tend to name an item's category or state."""
    return next((name for name in classes.split() if not VARYING_CLASS.search(name)), "")


def by_tag_path(nodes: Sequence[Node]) -> list[Level]:
    """Group the examples so that one selector can describe each group."""
    groups: dict[int, Level] = {}
    for node in nodes:
        groups.setdefault(node.path, []).append(node)
    return list(groups.values())


def learn_selector(examples: Level, count_others: Callable[[str], int], *, are_all: bool) -> str:
    """A selector for examples of one tag path that selects as little else as it can.

    It starts from their tags and first classes, and takes each further condition that lowers
    `count_others`, the most durable first. Unless the examples `are_all` the wanted elements,
    it takes only conditions that the other wanted ones are likely to meet.
    """
    lineages = (list(node.lineage())[:-1] for node in examples)
    levels = [list(dict.fromkeys(level)) for level in zip(*lineages, strict=True)]
    # A browser adds <tbody> where the HTML has none.
    levels = [level for level in levels if level[0].tag != "tbody"]
    steps = list(map(_step, levels))
    length = max(MIN_STEPS, 1 + next((at for at, level in enumerate(levels) if not level[1:]), 0))
    fewest = count_others(_joined(steps[:length], levels))
    # Each of these yields conditions, such as ".card", that all of a level's elements meet.
    kinds = (_stable_names, _position, _any_classes) if are_all else (_no_class, _field_position)
    for conditions in kinds:
        for at, level in enumerate(levels):
            for condition in ("", *conditions(level)) if level[0].tag != "body" else ("",):
                narrower = [*steps[:at], steps[at] + condition, *steps[at + 1 :]]
                longer = max(length, at + 1)
                if fewest and (count := count_others(_joined(narrower[:longer], levels))) < fewest:
                    steps, length, fewest = narrower, longer, count
    return _joined(steps[:length], levels)


def _step(level: Level) -> str:
    tag = str(level[0].element.tag)
    name, *others = {first_class(node.classes) for node in level}
    has_class = STABLE_NAME.fullmatch(name) and not others and tag != "body"
    return (tag if NAME.fullmatch(tag) else "*") + (f".{name}" if has_class else "")


def _joined(steps: list[str], levels: list[Level]) -> str:
    """The selector for steps that run from the examples upwards."""
    combinators = (" " if level[0].tag == "tr" else " > " for level in levels)
    parts = [combinator + step for combinator, step in zip(combinators, steps, strict=False)]
    return "".join(reversed(parts)).lstrip(" >") or "html"


def _classes(level: Level, pattern: re.Pattern[str]) -> Iterator[str]:
    shared = set.intersection(*(set(node.classes.split()) for node in level))
    names = dict.fromkeys(level[0].classes.split())
    return (f".{name}" for name in names if name in shared and pattern.fullmatch(name))


def _stable_names(level: Level) -> Iterator[str]:
    yield from _classes(level, STABLE_NAME)
    if not level[1:] and STABLE_NAME.fullmatch(name := level[0].element.get("id", "")):
        yield f"#{name}"


def _any_classes(level: Level) -> Iterator[str]:
    return _classes(level, NAME)


def _no_class(level: Level) -> Iterator[str]:
    if all(node.element.get("class") is None for node in level):
        yield ":not([class])"


def _position(level: Level) -> Iterator[str]:
    elements = (node.element for node in islice(level, MAX_POSITIONS_COMPARED))
    positions = {len(list(e.itersiblings(e.tag, preceding=True))) for e in elements}
    if len(positions) == 1 and NAME.fullmatch(str(level[0].element.tag)):
        yield f":nth-of-type({positions.pop() + 1})"


def _field_position(level: Level) -> Iterator[str]:
    """The position of a table's column, or of a field in each example's own card."""
    in_own_cards = len({node.parent for node in level}) > 1 and level[0].tag not in RECORD_TAGS
    if level[0].tag == "td" or (in_own_cards and len(set(map(_is_alone, level))) == 1):
        yield from _position(level)


def _is_alone(node: Node) -> bool:
    """Whether it has no sibling of its tag."""
    element = node.element
    siblings = (element.itersiblings(element.tag, preceding=way) for way in (True, False))
    return all(next(own, None) is None for own in siblings)
