"""Groups the lines of a listing that are marked up alike, and finds the card around each."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from topkcrawl.extraction.candidates.leads import emphasis_of
from topkcrawl.extraction.models.forest import Ints
from topkcrawl.extraction.page.model import Line, Node
from topkcrawl.extraction.rules.selectors import first_class
from topkcrawl.local.entries.line_features import phrasing_of
from topkcrawl.local.entries.lines import Name

MAX_LONE_CARD_LINES = 10
MAX_FLAT_LINES = 12
LONE_FLAT_LINES = 3
DAY_ROLE, FIELD_ROLE = 1, 2


class Groups:
    """Each line's group number under five kinds of likeness, and the span of its card.

    Lines share a `path` by their tags and column, a `markup` by their classes too, and a `box` by
    their cards' parent too. They are `kin` by class anywhere, and share a `phrasing` by wording.
    """

    def __init__(self, names: list[Name], roles: Sequence[int]) -> None:
        """`roles` separate lines that differ only in what they say, such as dates from names."""
        lines = [name.line for name in names]
        self.columns = _without_grids(columns_of(lines), lines, roles)
        places = [
            (n.line.block.path, column, emphasis_of(n.node, n.line.block))
            for n, column in zip(names, self.columns, strict=True)
        ]
        self.path = _numbered(places)
        self.markup = _numbered(
            (place, markup_of(name), name.line.index == name.line.block.start, role)
            for place, name, role in zip(places, names, roles, strict=True)
        )
        # A title's class recurs in every part of a front page, and a day in every column of a grid.
        self.kin = _numbered(
            (n.line.block.tag if any(markup_of(n)) else path, markup_of(n), emphasis, role)
            for n, (path, _, emphasis), role in zip(names, places, roles, strict=True)
        )
        # In typed text the markup drifts, but each line still reads "Finance Committee, <day>".
        self.phrasing = _numbered(
            phrasing_of(name.text) or kin for name, kin in zip(names, self.kin, strict=True)
        )
        self.cards: list[Node] = [line.block for line in lines]
        self.start, self.end = np.zeros((2, len(lines)), dtype=np.intp)
        for members in members_of(self.markup):
            own = [lines[index] for index in members]
            for at, line in enumerate(own):
                card = card_of(line, [*own[max(at - 1, 0) : at], *own[at + 1 : at + 2]])
                self.cards[line.index] = card
                self.start[line.index], self.end[line.index] = _span(card, own, at)
        self.box = _numbered(zip(self.markup, (card.parent for card in self.cards), strict=True))


def members_of(groups: Ints) -> list[list[int]]:
    found: dict[int, list[int]] = {}
    for index, group in enumerate(groups.tolist()):
        found.setdefault(group, []).append(index)
    return list(found.values())


def markup_of(name: Name) -> tuple[str, str]:
    return first_class(name.line.block.classes), first_class(name.node.classes)


def columns_of(lines: list[Line]) -> list[int]:
    """The place in its row of each line's table cell, or -1."""
    cells = [line.block.closest("td", "th") for line in lines]
    places: dict[object, int] = {}
    for row in {cell.parent for cell in cells if cell and cell.parent}:
        places |= {element: at for at, element in enumerate(row.element)}
    return [places.get(cell.element, -1) if cell else -1 for cell in cells]


def _without_grids(columns: list[int], lines: list[Line], roles: Sequence[int]) -> list[int]:
    """Clear the columns of a table that holds only dates, since each cell there is a record."""
    tables = [
        line.block.closest("table") if column >= 0 else None
        for line, column in zip(lines, columns, strict=True)
    ]
    mixed = {table for table, role in zip(tables, roles, strict=True) if role != DAY_ROLE}
    return [column if table in mixed else -1 for column, table in zip(columns, tables, strict=True)]


def card_of(line: Line, neighbours: list[Line]) -> Node:
    """The widest element around a line that holds no neighbour, or if alone, a small one."""
    card = line.block
    for node in line.block.lineage():
        if any(node.start <= other.index < node.end for other in neighbours):
            break
        if not neighbours and (
            card.end - card.start > 1 or node.end - node.start > MAX_LONE_CARD_LINES
        ):
            break
        card = node
    return card


def _span(card: Node, own: list[Line], at: int) -> tuple[int, int]:
    """The lines of a record: its card, or with no card of its own, those up to the next like it."""
    index = own[at].index
    following = own[at + 1].index if at + 1 < len(own) else None
    is_shared = (following or card.end) < card.end or (at and own[at - 1].index >= card.start)
    if (card.end - card.start > 1 or card.tag in ("li", "tr")) and not is_shared:
        return card.start, card.end
    usual = index - own[at - 1].index if at else LONE_FLAT_LINES
    limit = card.parent.end if card.parent else card.end
    return index, max(min(following or index + usual, index + MAX_FLAT_LINES, limit), index + 1)


def _numbered(keys: Iterable[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)
