"""Reads attributes from tables: the list's own rows, spec tables in items, and comparisons."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process

from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.candidates.markers import read_marker
from topkcrawl.extraction.content.attributes.icons import icon_text
from topkcrawl.extraction.content.attributes.pairs import Origin, Pair, clean_label, is_label
from topkcrawl.extraction.content.attributes.unlabelled import column_name
from topkcrawl.extraction.content.visible_text import is_split_by_ruby, is_visible, visible_text
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.grid import Cell, Grid, TextlessCell, cell_text
from topkcrawl.extraction.page.model import Line
from topkcrawl.items import Title

SAME_NAME = 88
MAX_COMPARED = 300
MAX_UNLABELLED_WORDS = 8
MAX_COMPARED_CHARS = 150
RANK_COLUMNS = 2  # a rank stands in one of the first two
NAME_COLUMNS = 3
MAX_RANK_DIGITS = 6
MIN_RANK_SHARE = 0.8
MAX_BUTTON_WORDS = 4
MAX_SIDE_LABEL_WORDS = 4
BREAK_IN_NUMBER = re.compile(r"(?<=\d)\n (?=\d)")
TIE_BREAK_DIVISOR = 10  # likeness of the whole text only settles near ties

Row = tuple[Lead, list[str], list[Cell]]  # an item, its table's header and its cells


def visible_cell(cell: Cell) -> str:
    if isinstance(cell, TextlessCell):
        return icon_text(cell.node.element)
    if any(is_split_by_ruby(*pair) for pair in pairwise(cell)):
        return "".join(visible_text(line) for line in cell if is_visible(line))
    if len(cell) == 1:
        return visible_text(cell[0]) if is_visible(cell[0]) else ""
    # A line break between two numbers is no space between thousands.
    text = cell_text([*filter(is_visible, cell)], lambda line: f"{visible_text(line)}\n")
    return BREAK_IN_NUMBER.sub("; ", text).replace("\n", "")


def visible_header(grid: Grid) -> list[str]:
    columns = (dict.fromkeys(map(visible_cell, cells)) for cells in grid.header_cells)
    return [" ".join(texts).strip() for texts in columns] or grid.header


def own_rows(candidate: Candidate, grids: list[Grid]) -> dict[int, Row]:
    """The table row of each item that has one to itself, however the list was found."""
    leads = candidate.leads
    if grid := candidate.grid:
        header, spanned = visible_header(grid), _spanned_rows(grid, leads)
        return {
            at: (lead, header, _merged(spanned.get(lead.line) or [lead.row]))
            for at, lead in enumerate(leads)
            if lead.row
        }
    positions = {lead.line: at for at, lead in enumerate(leads)}
    indexes = [lead.line.index for lead in leads]
    rows: dict[int, Row] = {}
    for grid in grids:
        if bisect_left(indexes, grid.node.end) - bisect_left(indexes, grid.node.start) > 1:
            header, spanned = visible_header(grid), _spanned_rows(grid, leads)
            for row in grid.rows:
                held = {positions[line] for cell in row for line in cell if line in positions}
                if len(held) == 1 and (at := held.pop()) not in rows:
                    rows[at] = leads[at], header, _merged(spanned[leads[at].line])
    return rows


def _spanned_rows(grid: Grid, leads: list[Lead]) -> dict[Line, list[list[Cell]]]:
    """The rows that each name stands in: several, if its cell spans them."""
    names = {lead.line for lead in leads}
    spanned: dict[Line, list[list[Cell]]] = {}
    for row in grid.rows:
        for line in {line for cell in row for line in cell if line in names}:
            spanned.setdefault(line, []).append(row)
    return spanned


class _Stack(list[Line]):
    """The cells of one column, in the rows that an item spans."""

    def __init__(self, cells: list[Cell]) -> None:
        super().__init__(line for cell in cells for line in cell)
        self.cells = cells


def _merged(rows: list[list[Cell]]) -> list[Cell]:
    if len(rows) == 1:
        return rows[0]
    columns = ([*{id(cell): cell for cell in cells}.values()] for cells in zip(*rows, strict=False))
    return [cells[0] if len(cells) == 1 else _Stack(cells) for cells in columns]


def _row_text(cell: Cell, lead: Lead, label: str) -> str:
    if isinstance(cell, _Stack):
        texts = dict.fromkeys(_row_text(part, lead, label) for part in cell.cells)
        return "; ".join(filter(None, texts))
    if cell:
        return visible_cell([line for line in cell if not _is_control(line)])
    # A picture of the item, or an icon that no header explains, is no fact.
    text = visible_cell(cell) if label else ""
    is_own_picture = text and fuzz.partial_ratio(text.lower(), lead.text.lower()) >= SAME_NAME
    return "" if (is_own_picture and len(text) >= len(lead.text) / 2) or _is_action(text) else text


def row_pairs(rows: dict[int, Row], title: Title) -> Iterator[tuple[int, Pair]]:
    """The other cells of each item's row, column by column, without the rank."""
    columns: dict[tuple[int, str], dict[int, tuple[Cell, str]]] = {}
    for at, (lead, header, row) in rows.items():
        for column, (label, cell) in enumerate(zip(header, row, strict=False)):
            # A cell that spans columns counts under the first.
            is_own = lead.line not in cell and not (column and cell is row[column - 1])
            if is_own and (text := _row_text(cell, lead, label)):
                shown = [line for line in cell if not _is_control(line)]
                columns.setdefault((column, label), {})[at] = shown, text
    owners: dict[str, list[set[int]]] = {}
    for (column, heading), cells in sorted(columns.items()):
        texts = [text for _, text in cells.values()]
        label = clean_label(heading)
        may_rank = column < RANK_COLUMNS and (not label or _is_rank(label))
        if may_rank and _are_ranks([c[0].text if c else t for c, t in cells.values()]):
            continue
        if not label:
            if sum(text.count(" ") >= MAX_UNLABELLED_WORDS for text in texts) > len(texts) / 2:
                continue  # prose, which becomes the description
            label = column_name(texts, title) or f"Column {column + 1}"
        copies = sum(not other.isdisjoint(cells) for other in owners.setdefault(label, []))
        owners[label].append(set(cells))
        label = f"{label} {copies + 1}" if copies else label
        for at, (cell, text) in cells.items():
            yield at, Pair(label, text, Origin.ROW, tuple(cell))


def _is_control(line: Line) -> bool:
    return bool(line.region and line.block.closest("button"))


def _are_ranks(texts: list[str]) -> bool:
    """Whether the texts are plain ranks. Bands such as "501-510" are not, and stay as a column."""
    markers = [text.strip("#=.)T ").rstrip("stndrh") for text in texts]
    numbers = [int(text) for text in markers if text.isdecimal() and len(text) <= MAX_RANK_DIGITS]
    return len(numbers) >= MIN_RANK_SHARE * len(texts) and max(numbers) <= 2 * len(texts)


def specification_pairs(grid: Grid) -> Iterator[Pair]:
    """Yields the pairs of a table inside one item, with labels across its top or down its side."""
    header, rows, origin = visible_header(grid), grid.rows, Origin.MARKED
    if not any(header) and len(rows) > 1:
        first = list(map(visible_cell, rows[0]))
        is_across = len(rows) == 2 and len(first) > 2 and not any(map(str.isdigit, "".join(first)))
        if is_across or _are_section_headers(first):
            header, rows, origin = first, rows[1:], Origin.RECURRING
    if any(header) and (
        len(rows) == 1 or (rows and _are_section_headers(header) and not _has_side_labels(rows))
    ):
        for at, label in enumerate(header):
            cells = [row[at] for row in rows if row[at]]
            if is_label(label) and cells:
                lines = tuple(line for cell in cells for line in cell)
                yield Pair(clean_label(label), "; ".join(map(visible_cell, cells)), origin, lines)
    elif len(header) in (2, 4) and not (len(header) == 4 and len(set(header)) > 2):
        for row in rows:
            for name, cell in zip(row[::2], row[1::2], strict=True):
                label, text = visible_cell(name), visible_cell(cell)
                if name and is_label(label) and text and cell is not name:
                    yield Pair(clean_label(label), text, origin, (*name, *cell))


def _has_side_labels(rows: list[list[Cell]]) -> bool:
    """Whether a two-column table holds short labels and their figures, and not two lists."""
    if len(rows[0]) != 2:
        return False
    labels, values = ([cell_text(row[at]) for row in rows] for at in range(2))
    figures = [sum(any(map(str.isdigit, text)) for text in texts) for texts in (labels, values)]
    is_short = all(text.count(" ") < MAX_SIDE_LABEL_WORDS for text in labels)
    return is_short and figures[1] - figures[0] >= max(2, len(rows) / 3)


def _are_section_headers(labels: list[str]) -> bool:
    """Whether the labels are all headers such as "Pros" and "Cons", with a list beneath each."""
    return all(vocabulary.pattern("part").fullmatch(clean_label(text).lower()) for text in labels)


def comparison_pairs(grid: Grid, names: list[str]) -> dict[int, list[Pair]]:
    """Pairs for each item that a table compares, whether items are its rows or its columns."""
    if len(grid.rows) > MAX_COMPARED or len(names) > MAX_COMPARED:
        return {}
    table = [visible_header(grid)] * any(grid.header) + [
        list(map(visible_cell, row)) for row in grid.rows
    ]
    best: dict[int, list[Pair]] = {}
    for header, *rows in (table, list(map(list, zip(*table, strict=True)))) if table else ():
        for column in range(min(NAME_COLUMNS, len(header))):
            cells = [row[column] for row in rows]
            matched = _match_names(cells, names)
            if matched and len(_match_names([header[column], *cells], names)) > len(matched):
                continue  # what would be the labels is an item too
            if len(matched) > len(best) and len(matched) >= max(2, min(len(rows), len(names)) / 2):
                best = {
                    item: [
                        Pair(clean_label(label), text, Origin.ELSEWHERE)
                        for at, (label, text) in enumerate(zip(header, rows[row], strict=True))
                        if at != column and is_label(label) and _is_fact(label, text)
                    ]
                    for item, row in matched.items()
                }
    return best


def _is_fact(label: str, text: str) -> bool:
    return bool(text) and not _is_action(text) and not _is_rank(label)


def _is_action(text: str) -> bool:
    is_short = text.count(" ") < MAX_BUTTON_WORDS
    return is_short and bool(vocabulary.pattern("action").match(text.lower()))


def _is_rank(label: str) -> bool:
    return bool(vocabulary.pattern("rank").fullmatch(label.lower().strip(". ")))


def _match_names(cells: list[str], names: list[str]) -> dict[int, int]:
    """The row of each item. The closest pairs go first: "Pixel 9" must not take "Pixel 9 Pro"."""
    cells = [
        cell[marker.end :] if (marker := read_marker(cell)) and marker.form == "." else cell
        for cell in cells
    ]
    cut = [cell[:MAX_COMPARED_CHARS] for cell in cells]
    contained = process.cdist(names, cut, scorer=fuzz.token_set_ratio, processor=default_process)

    def likeness(at: tuple[int, int]) -> float:
        whole = fuzz.ratio(names[at[0]], cut[at[1]], processor=default_process)
        return float(contained[at]) + whole / TIE_BREAK_DIVISOR

    matched: dict[int, int] = {}
    close = [(int(item), int(row)) for item, row in np.argwhere(contained >= SAME_NAME)]
    for item, row in sorted(close, key=likeness, reverse=True):
        if (
            item not in matched
            and row not in matched.values()
            and _same_model(names[item], cells[row])
        ):
            matched[item] = row
    return matched


def _same_model(name: str, cell: str) -> bool:
    a, b = (
        {word for word in default_process(text).split() if not word.isalpha()}
        for text in (name, cell)
    )
    return a <= b or b <= a
