"""Lays a table out as a grid, so that spans and row headers shift no cell."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from topkcrawl.extraction.page.model import Line, Node, Page

MAX_COLUMNS = 60
FEW = 10
LONG_LABEL = 80
MAX_REPEATED_CHARS = 1000
Cell = list[Line]


class TextlessCell(list[Line]):
    """A cell with no lines, which an icon may speak for."""

    def __init__(self, node: Node) -> None:
        self.node = node


@dataclass
class Grid:
    node: Node
    header: list[str]  # one label a column, empty where there is none
    rows: list[list[Cell]]  # body rows; a spanning cell is the same list in each place
    header_cells: list[list[Cell]] = field(default_factory=list)  # those above each column
    subheadings: list[Line] = field(default_factory=list)  # of rows that are one wide cell


def cell_text(cell: Cell, read: Callable[[Line], str] | None = None) -> str:
    shown = [line for line in cell if line.block.visible] or cell
    is_list = len(shown) > 1 and all(line.block.tag == "li" for line in shown)
    return ("; " if is_list else " ").join(read(line) if read else line.text for line in shown)


def lay_out(page: Page, table: Node, rows: list[list[Node]]) -> Grid:
    """The table as a grid, with its header rows apart from its body."""
    placed = _place(rows)
    width = max(map(len, placed), default=0)
    lines = {
        cell: page.lines[cell.start : cell.end] or TextlessCell(cell)
        for row in rows
        for cell in row
    }
    # A sidebar that spans a thousand rows would otherwise be read, and written, a thousand times.
    bulky = {cell for cell in lines if _is_bulky(cell, lines[cell])}
    # A row that is one wide cell is a caption, a group heading or an advert.
    wide = [lines[row[0]] for row in placed if width > 1 and 0 in row and len({*row.values()}) == 1]
    subheadings = [cell[0] for cell in wide if len(cell) == 1 and len(cell[0].text) < LONG_LABEL]
    placed = [row for row in placed if width == 1 or len(set(row.values())) > 1]
    header_rows = _count_header_rows(placed, lines)
    header, header_cells = [], []
    for at in range(width):
        cells = dict.fromkeys(row[at] for row in placed[:header_rows] if at in row)
        header.append(" ".join(dict.fromkeys(cell_text(lines[cell]) for cell in cells)).strip())
        header_cells.append([lines[cell] for cell in cells])
    body = []
    for row in placed[header_rows:]:
        if not all(cell.tag == "th" for cell in row.values()):
            body.append([lines[row[at]] if at in row else [] for at in range(width)])
        for cell in bulky.intersection(row.values()):
            lines[cell] = []
    body = [row for row in body if not _repeats(row, header)]
    return Grid(table, header, body, header_cells, subheadings)


def _is_bulky(cell: Node, lines: Cell) -> bool:
    """Whether a cell spans many rows and is too long to repeat in each."""
    if 0 < _span(cell, "rowspan") <= FEW:
        return False
    return len(lines) > FEW or sum(len(line.text) for line in lines) > MAX_REPEATED_CHARS


def _repeats(row: list[Cell], header: list[str]) -> bool:
    return all(cell_text(cell) == label for cell, label in zip(row, header, strict=True))


def grids(page: Page) -> list[Grid]:
    """Every table that holds data. One that holds other tables only arranges the page."""
    rows_of: dict[Node, dict[Node | None, list[Node]]] = {}
    for cell in page.cells:
        if table := cell.closest("table"):
            rows_of.setdefault(table, {}).setdefault(cell.parent, []).append(cell)
    nested = Counter(table.parent.closest("table") for table in rows_of if table.parent)
    return [
        lay_out(page, table, list(rows.values()))
        for table, rows in rows_of.items()
        if not 0 < nested[table] < len(rows) - 1 or len(rows) > 5
    ]


def _place(rows: list[list[Node]]) -> list[dict[int, Node]]:
    placed: list[dict[int, Node]] = [{} for _ in rows]
    for index, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in placed[index]:
                column += 1
            end = min(column + (_span(cell, "colspan") or 1), MAX_COLUMNS)
            if column < end:
                for target in placed[index : index + (_span(cell, "rowspan") or len(rows))]:
                    target.update(dict.fromkeys(range(column, end), cell))
            column = end
    return placed


def _span(cell: Node, name: str) -> int:
    value = cell.element.get(name, "1").strip()
    return int(value) if value.isdecimal() and len(value) < 6 else 1


def _count_header_rows(placed: list[dict[int, Node]], lines: dict[Node, Cell]) -> int:
    def is_header(row: dict[int, Node]) -> bool:
        filled = [cell for cell in row.values() if lines[cell]]
        return all(cell.tag == "th" or cell.closest("thead") for cell in filled)

    count = next((at for at, row in enumerate(placed) if not is_header(row)), len(placed))
    if count or len(placed) < 3:
        return count if count < len(placed) else min(count, 1)

    # No <th>: a first row is still a header if it alone is bold, or has words above numbers.
    def traits(row: dict[int, Node]) -> tuple[bool, set[int]]:
        filled = {at: lines[cell][0] for at, cell in row.items() if lines[cell]}
        numeric = {at for at, line in filled.items() if any(map(str.isdigit, line.text[:3]))}
        return all(line.lead.weight > 500 for line in filled.values()), numeric

    (bold, numeric), (next_bold, next_numeric), (_, third_numeric) = map(traits, placed[:3])
    # A label or two may open with a digit, as "3P%" and "24h" do.
    below = next_numeric & third_numeric
    return int((bold and not next_bold) or (bool(below) and len(numeric) <= len(below) / 3))
