"""Learns from example titles where a page's titles stand, and finds those that stand there.

A pattern is a JSON list of [XPath, tag, offset]. The tag is as `parse_listing` names the selected
elements, and the offset is the title's line within its block, or null for any.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple, cast

from lxml.etree import XPath, XPathError

from topkcrawl.extraction.page.document import read_document
from topkcrawl.extraction.page.model import Line, Node, Page
from topkcrawl.extraction.rules.names import find_names, text_key
from topkcrawl.extraction.rules.selectors import (
    by_tag_path,
    compiled,
    learn_selector,
    roots_of,
    select,
)
from topkcrawl.items import Source
from topkcrawl.local.entries.content_area import ContentArea
from topkcrawl.local.entries.lines import Name, is_button, name_of, parse_listing, parts_of
from topkcrawl.local.entries.words import cue

MAX_COMBINATIONS = 64
MAX_MATCHES_OF_A_TITLE = 8
NAMING_TAGS = ("li", "td", "dt", "h1", "h2", "h3", "h4", "h5", "h6")
REGEX_FUNCTIONS = {"re": "http://exslt.org/regular-expressions"}


class Match(NamedTuple):
    line: Line
    node: Node  # the line's block where the title is the whole line, else an element within it


def learn_pattern(like: Sequence[str], source: Source) -> str | None:
    """The pattern of these titles, or None if they are only parts of lines. Raises NamesMissing."""
    page = parse_listing(source, read_document(source.html, source.url))
    options = [_matches(key, page) for key in find_names(like, page.lines)]
    choices = islice(product(*options), MAX_COMBINATIONS)
    apart = (choice for choice in choices if len({line for line, _ in choice}) == len(choice))
    area = ContentArea(page)
    if not (best := max(apart, key=lambda choice: _score(choice, area), default=None)):
        return None
    pattern, roots = [], roots_of(page.lines)
    for nodes in by_tag_path([node for _, node in best]):
        selector = learn_selector(nodes, lambda css: len(select(css, roots)), are_all=False)
        offset, *others = {_offset(line) for line, node in best if node in nodes}
        is_fixed = not others and len(set(nodes)) > 1
        pattern.append((compiled(selector).path, nodes[0].tag, offset if is_fixed else None))
    return json.dumps(pattern)


def titles_at(pattern: str, page: Page) -> list[Name]:
    """The titles that a pattern selects. A broken pattern selects none."""
    try:
        selected = {
            (element, tag, offset)
            for path, tag, offset in json.loads(pattern)
            for root in roots_of(page.lines)
            for element in cast(list[object], XPath(path, namespaces=REGEX_FUNCTIONS)(root))
        }
    except (TypeError, ValueError, XPathError):
        return []
    titles = []
    for line in page.lines:
        for name, node in _names(line):
            if any((node.element, node.tag, at) in selected for at in (None, _offset(line))):
                titles.append(name_of(line) if node is line.block else name)
                break
    return [name for name in titles if _may_be_title(name.text)]


def _matches(key: str, page: Page) -> list[Match]:
    """The elements whose text is this title, or else those of which it is a third or more."""
    texts = [
        (text_key(name.text), Match(line, node))
        for line in page.lines
        for name, node in _names(line)
    ]
    exact = [match for text, match in texts if text == key]
    partial = [match for text, match in texts if key in text and 3 * len(key) >= len(text)]
    return (exact or partial)[:MAX_MATCHES_OF_A_TITLE]


def _score(choice: Sequence[Match], area: ContentArea) -> tuple[int, ...]:
    """Ranks a choice of one match for each title, since a page may show a title twice."""
    return (
        -len({node.path for _, node in choice}),
        sum(area.holds(line) for line, _ in choice),
        # A cell or heading names its record with or without a link. A paragraph needs one.
        sum((node is line.block) == (line.block.tag in NAMING_TAGS) for line, node in choice),
        abs(choice[-1].line.index - choice[0].line.index),
    )


def _names(line: Line) -> Iterator[tuple[Name, Node]]:
    whole, *parts = parts_of(line)
    yield whole, line.block
    yield from ((part, part.node) for part in parts)


def _offset(line: Line) -> int:
    return line.index - line.block.start


def _may_be_title(text: str) -> bool:
    is_header = text.istitle() and " " not in text and cue("name").fullmatch(text)
    return any(map(str.isalnum, text)) and not is_header and not is_button(text)
