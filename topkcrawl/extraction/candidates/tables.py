"""Candidates from tables: each column that may name the rows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from topkcrawl.extraction.candidates.clusters import MIN_ITEMS
from topkcrawl.extraction.candidates.hints import class_hint
from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.candidates.sequences import regularity
from topkcrawl.extraction.candidates.table_order import (
    find_rank_column,
    is_chronological,
    is_sorted,
    rank_in,
)
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.grid import Cell, Grid

NAME_COLUMNS_TRIED = 3


def table_columns(
    grids: list[Grid], leads: list[Lead], stem: str, counts: set[int]
) -> Iterator[Candidate]:
    """The first columns of words in each table. Tables with the same header are also one.

    `stem` is that of the title's concept, which a name column often has for its header.
    """
    alike: dict[tuple[str, ...], list[Grid]] = {}
    for grid in grids:
        alike.setdefault(tuple(grid.header), []).append(grid)
    for parts in alike.values():
        apart = [column for grid in parts for column in _name_columns(grid, leads, stem)]
        whole = replace(parts[0], rows=[row for part in parts for row in part.rows])
        joined = list(_name_columns(whole, leads, stem)) if len(parts) > 1 else []
        # Where the ranks run on from table to table, one alone is a list only if it has the count.
        runs_on = any(regularity(column.numbers) == 1 for column in joined)
        yield from (column for column in apart if not runs_on or len(column.leads) in counts)
        yield from joined


def _name_columns(grid: Grid, leads: list[Lead], stem: str) -> Iterator[Candidate]:
    if len(grid.rows) < MIN_ITEMS:
        return
    tried = 0
    if (rank_column := find_rank_column(grid)) is not None:
        grid = replace(grid, rows=_without_detail_rows(grid.rows, rank_column))
    of_table = {
        "columns": len(grid.header),
        "sorted": is_sorted(grid, rank_column),
        "chronological": is_chronological(grid),
    }
    for column, label in enumerate(grid.header):
        named = [(row, lead) for row in grid.rows if (lead := _cell_lead(row[column], leads))]
        worded = sum(sum(map(str.isalpha, lead.whole)) > len(lead.whole) / 3 for _, lead in named)
        if column == rank_column or worded < max(MIN_ITEMS, 0.7 * len(grid.rows)):
            continue
        # A name that spans rows is one item.
        members = list({lead: replace(lead, row=row) for row, lead in reversed(named)}.values())
        members.sort(key=lambda lead: lead.line.index)
        members = _without_totals(members, rank_column)
        candidate = Candidate(members, {"table"}, grid=grid)
        if rank_column is not None:
            ranks = [rank_in((lead.row or [])[rank_column]) for lead in members]
            candidate.numbers = _without_ties(ranks)
        is_name = stem in label.lower() or vocabulary.pattern("name").search(label.lower())
        candidate.facts = {"column": tried, "name_header": bool(is_name), **of_table}
        if len(members) >= MIN_ITEMS:
            yield candidate
        if (tried := tried + 1) == NAME_COLUMNS_TRIED:
            return


def _without_detail_rows(rows: list[list[Cell]], rank_column: int) -> list[list[Cell]]:
    """An unranked row between ranks 4 and 5 is a note or an advert. Between 4 and 6 it is a tie."""
    ranked = [(at, rank) for at, row in enumerate(rows) if (rank := rank_in(row[rank_column]))]
    details = {
        at
        for (start, rank), (end, following) in pairwise(ranked)
        if abs(following - rank) == 1
        for at in range(start + 1, end)
    }
    if len(details) > len(ranked) / 2:  # each item has some, so the last has too
        details.update(range(ranked[-1][0] + 1, len(rows)))
    return [row for at, row in enumerate(rows) if at not in details]


def _without_totals(members: list[Lead], rank_column: int | None) -> list[Lead]:
    """Rows that sum up the others: in the table's foot, named so, or unranked at either end."""

    def is_item(lead: Lead) -> bool:
        is_ranked = rank_column is None or rank_in((lead.row or [])[rank_column]) is not None
        is_total = rank_column is None and vocabulary.pattern("total").fullmatch(lead.text.lower())
        return is_ranked and not is_total and not lead.line.block.closest("tfoot")

    start = next((at for at, lead in enumerate(members[:3]) if is_item(lead)), 0)
    if rank_column is not None and sum(map(is_item, members)) < 0.8 * len(members):
        rank_column = None  # blank cells are ties, so the last rows may have them too
    dropped = next((at for at, lead in enumerate(members[:-5:-1]) if is_item(lead)), 0)
    return members[start : len(members) - dropped]


def _cell_lead(cell: Cell, leads: list[Lead]) -> Lead | None:
    def preference(lead: Lead) -> tuple[bool, bool, bool, int, bool]:
        block, has_words = lead.line.block, any(map(str.isalpha, lead.whole))
        hint = class_hint(lead.line)
        return has_words, bool(block.heading), block.visible, hint, not lead.whole.isupper()

    if len(cell) == 1:
        return leads[cell[0].index]

    return max((leads[line.index] for line in cell), key=preference, default=None)


def _without_ties(ranks: list[int | None]) -> list[int | None]:
    """Tied ranks and bands ("=12", "801-1000") never fall, and so count like any others."""
    known = [rank for rank in ranks if rank is not None]
    if ranks and ranks[0] and all(a <= b for a, b in pairwise(known)):
        return list(range(ranks[0], ranks[0] + len(ranks)))
    return ranks
