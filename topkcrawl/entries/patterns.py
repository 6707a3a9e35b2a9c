"""Learns from example titles where a page's records stand, and finds what stands there."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from topkcrawl.entries.content_area import ContentArea
from topkcrawl.entries.groups import first_class
from topkcrawl.entries.lines import Name, is_button, name_of, parts_of
from topkcrawl.entries.words import cue
from topkcrawl.page.model import Line, Node, Page
from topkcrawl.rules.names import text_key

MAX_COMBINATIONS = 64
MAX_PLACES_OF_A_TITLE = 8
MAX_SIBLINGS_COUNTED = 12
NAMING_TAGS = ("li", "td", "dt", "h1", "h2", "h3", "h4", "h5", "h6")
REPEATED_TAGS = ("li", "tr", "dt", "article")


class Step(NamedTuple):
    """An element on the way to a title. None stands for any."""

    tag: str
    name: str | None  # its first class, else its id
    position: int | None  # among the siblings of its tag


class Route(NamedTuple):
    steps: list[Step]
    line: int | None  # the title's place among the lines of its block


Place = tuple[Line, Node]  # with its block for the whole line, else an element within it


def learn_pattern(like: Sequence[str], area: ContentArea) -> str | None:
    """None where an example is no line of the page, nor an element of one."""
    options = [_places_of(text_key(title), area.page) for title in like]
    lessons = []
    for places in islice(product(*options), MAX_COMBINATIONS):
        if len({line for line, _ in places}) < len(places):
            continue
        paths = dict.fromkeys(node.path for _, node in places)
        routes = [_route([place for place in places if place[1].path == path]) for path in paths]
        merit = (
            -len(routes),
            sum(area.holds(line) for line, _ in places),
            # A cell or heading names its record with or without a link. A paragraph needs one.
            sum((node is line.block) == (line.block.tag in NAMING_TAGS) for line, node in places),
            abs(places[-1][0].index - places[0][0].index),
        )
        lessons.append((merit, json.dumps(routes)))
    return max(lessons)[1] if lessons else None


def titles_at(pattern: str, page: Page) -> list[Name]:
    """Empty where the pattern cannot be read."""
    try:
        routes = [Route([Step(*step) for step in way], line) for way, line in json.loads(pattern)]
    except (ValueError, TypeError):
        return []
    titles = []
    for line in page.lines:
        for name, node in _names(line):
            if any(_follows(route, line, node) for route in routes):
                titles.append(name_of(line) if node is line.block else name)
                break
    return [name for name in titles if _may_be_title(name.text)]


def _may_be_title(text: str) -> bool:
    is_header = text.istitle() and " " not in text and cue("name").fullmatch(text)
    return any(map(str.isalnum, text)) and not is_header and not is_button(text)


def _names(line: Line) -> Iterator[tuple[Name, Node]]:
    whole, *parts = parts_of(line)
    yield whole, line.block
    yield from ((part, part.node) for part in parts)


def _places_of(key: str, page: Page) -> list[Place]:
    """Where it is all of the text. Failing that, where it is a part."""
    holding = [
        (own, (line, node))
        for line in page.lines
        if key.replace(" ", "") in text_key(line.text).replace(" ", "")
        for name, node in _names(line)
        if key in (own := text_key(name.text))
    ]
    exact = [place for own, place in holding if own == key]
    partial = [place for own, place in holding if 3 * len(key) >= len(own)]
    return (exact or partial)[:MAX_PLACES_OF_A_TITLE]


def _route(places: list[Place]) -> Route:
    """What these places, whose tags are the same, have in common."""
    steps, are_apart = [], False
    for nodes in zip(*(_way_to(node) for _, node in places), strict=True):
        names, positions = set(map(_name, nodes)), set(map(_position, nodes))
        tag = nodes[0].tag
        # Within a card, the first of two paragraphs is another field than the second.
        is_field = are_apart and tag not in REPEATED_TAGS and len(set(map(_is_alone, nodes))) == 1
        is_fixed = len(positions) == 1 and (is_field or tag == "td")
        steps.append(
            Step(
                tag, names.pop() if len(names) == 1 else None, positions.pop() if is_fixed else None
            )
        )
        are_apart = are_apart or len(set(nodes)) > 1
    rows = {line.index - line.block.start for line, _ in places}
    return Route(steps, rows.pop() if len(rows) == 1 and are_apart else None)


def _follows(route: Route, line: Line, node: Node) -> bool:
    if node.tag != (route.steps[-1].tag if route.steps else "body"):
        return False
    way = _way_to(node)
    return (
        len(way) == len(route.steps)
        and route.line in (None, line.index - line.block.start)
        and all(
            step.tag == own.tag
            and step.name in (None, _name(own))
            and (step.position is None or step.position == _position(own))
            for step, own in zip(route.steps, way, strict=True)
        )
    )


def _way_to(node: Node) -> list[Node]:
    return [own for own in node.lineage() if own.tag not in ("html", "body")][::-1]


def _name(node: Node) -> str:
    return first_class(f"{node.classes} {node.element.get('id', '')}")


def _position(node: Node) -> int:
    earlier = node.element.itersiblings(node.element.tag, preceding=True)
    return len(list(islice(earlier, MAX_SIBLINGS_COUNTED)))


def _is_alone(node: Node) -> bool:
    return not _position(node) and next(node.element.itersiblings(node.element.tag), None) is None
