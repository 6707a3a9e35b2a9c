"""Reads a table that is built of <div> elements: rows of cells under a row of labels."""

from topkcrawl.extraction.content.attributes.pairs import is_label
from topkcrawl.extraction.content.attributes.tables import Row, visible_cell
from topkcrawl.extraction.content.sections import Section
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.grid import Cell
from topkcrawl.extraction.page.model import Node, Page

MIN_COLUMNS = 3


def div_table_rows(sections: list[Section], page: Page) -> dict[int, Row]:
    """Each item's row, if the labels just above the list have as many cells as the rows."""
    first = sections[0].card
    if not first or not first.start or not (row := _row_of(first, page)):
        return {}
    width = len(row.element)
    above = (
        node for node in page.lines[first.start - 1].block.lineage() if node.end <= first.start
    )
    labels = next((node for node in above if len(node.element) == width), None)
    if width < MIN_COLUMNS or labels is None or labels.end - labels.start > 2 * width:
        return {}
    header = list(map(visible_cell, _cells(labels, page)))
    if not _is_header(header, _cells(row, page), sections[0]):
        return {}
    rows = ((s.lead, _row_of(s.card, page) if s.card else None) for s in sections)
    return {
        at: (lead, header, _cells(own, page))
        for at, (lead, own) in enumerate(rows)
        if own and len(own.element) == width
    }


def _is_header(header: list[str], cells: list[Cell], section: Section) -> bool:
    """A menu or a row of filters has no "Rank" first, and no "Name" above the names."""
    filled = [label for label in header if label]
    if len(filled) < MIN_COLUMNS or not all(is_label(label) or label == "#" for label in filled):
        return False
    own = next((at for at, cell in enumerate(cells) if section.lead.line in cell), 0)
    return bool(
        vocabulary.pattern("rank").search(filled[0].lower())
        or vocabulary.pattern("name").search(header[own].lower())
    )


def _row_of(card: Node, page: Page) -> Node | None:
    """The innermost element that holds all of a card's text."""
    lines = page.lines[card.start : card.end]
    return lines[0].block.common_ancestor(lines[-1].block) if len(lines) > 1 else None


def _cells(row: Node, page: Page) -> list[Cell]:
    """One for each child element, so that an empty one shifts nothing."""
    cells: dict[object, Cell] = {child: [] for child in row.element}
    for line in page.lines[row.start : row.end]:
        if child := next((node for node in line.block.lineage() if node.parent is row), None):
            cells[child.element].append(line)
    return list(cells.values())
