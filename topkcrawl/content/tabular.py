"""Attributes from tables: the list's own rows, spec tables in items, and comparison tables."""

from collections.abc import Iterator

from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process

from topkcrawl.candidates.leads import Lead
from topkcrawl.candidates.markers import read_marker
from topkcrawl.content.labelled import Pair, clean_label, is_label
from topkcrawl.page import vocabulary
from topkcrawl.page.grid import Cell, Grid, cell_text

SAME_NAME = 88
MAX_COMPARED = 300


def row_pairs(lead: Lead, grid: Grid, number: int | None) -> Iterator[Pair]:
    """The other cells of the item's own row, without its rank."""
    seen: list[Cell] = []
    for column, (label, cell) in enumerate(zip(grid.header, lead.row or [], strict=False), 1):
        text = cell_text(cell)
        if not text or lead.line in cell or any(cell is other for other in seen):
            continue
        seen.append(cell)
        is_rank_header = not label or vocabulary.pattern("rank").search(label.lower())
        if not (column <= 2 and is_rank_header and text.strip("#=.") == str(number)):
            yield Pair(label or f"Column {column}", text, tuple(cell))


def specification_pairs(grid: Grid) -> Iterator[Pair]:
    """A table inside one item: labels down the side, or across the top of a single row."""
    if len(grid.rows) == 1 and any(grid.header):
        cells = [(label, cell, cell) for label, cell in zip(grid.header, grid.rows[0], strict=True)]
    elif len(grid.header) in (2, 4):
        cells = [
            (cell_text(row[at]), row[at + 1], row[at] + row[at + 1])
            for row in grid.rows
            for at in range(0, len(row), 2)
        ]
    else:
        return
    for label, cell, lines in cells:
        if is_label(label) and cell:
            yield Pair(clean_label(label), cell_text(cell), tuple(lines))


def comparison_pairs(grid: Grid, names: list[str]) -> dict[int, list[Pair]]:
    """Pairs for each item that a table compares, whether items are its rows or its columns."""
    if len(grid.rows) > MAX_COMPARED or len(names) > MAX_COMPARED:
        return {}
    table = [grid.header] * any(grid.header) + [list(map(cell_text, row)) for row in grid.rows]
    best: dict[int, list[Pair]] = {}
    for header, *rows in (table, list(map(list, zip(*table, strict=True)))) if table else ():
        for column in range(min(3, len(header))):
            matched = _match_names([row[column] for row in rows], names)
            if len(matched) > len(best) and len(matched) >= max(2, min(len(rows), len(names)) / 2):
                best = {
                    item: [
                        Pair(clean_label(label), text)
                        for at, (label, text) in enumerate(zip(header, rows[row], strict=True))
                        if at != column and text and is_label(label) and not _is_rank(label)
                    ]
                    for item, row in matched.items()
                }
    return best


def _is_rank(label: str) -> bool:
    return bool(vocabulary.pattern("rank").fullmatch(label.lower().strip(". ")))


def _match_names(cells: list[str], names: list[str]) -> dict[int, int]:
    """The row of each item. The closest pairs go first: "Pixel 9" must not take "Pixel 9 Pro"."""
    cells = [
        cell[marker.end :] if (marker := read_marker(cell)) and marker.form == "." else cell
        for cell in cells
    ]
    held, alike = (
        process.cdist(
            names, [cell[:150] for cell in cells], scorer=scorer, processor=default_process
        )
        for scorer in (fuzz.token_set_ratio, fuzz.ratio)
    )
    matched: dict[int, int] = {}
    close = zip(*(held >= SAME_NAME).nonzero(), strict=True)
    for item, row in sorted(close, key=lambda at: -(held[at] + alike[at] / 10)):
        if (
            item not in matched
            and row not in matched.values()
            and _same_model(names[item], cells[row])
        ):
            matched[int(item)] = int(row)
    return matched


def _same_model(name: str, cell: str) -> bool:
    a, b = (
        {word for word in default_process(text).split() if not word.isalpha()}
        for text in (name, cell)
    )
    return a <= b or b <= a
