"""Candidates from markup that is meant for lists: <ol>, <ul>, tables and schema.org ItemList."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from topkcrawl.extraction.candidates.clusters import MIN_ITEMS
from topkcrawl.extraction.candidates.hints import class_hint
from topkcrawl.extraction.candidates.leads import Candidate, Lead
from topkcrawl.extraction.candidates.sequences import regularity
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.grid import Cell, Grid
from topkcrawl.extraction.page.model import Node

NAME_COLUMNS_TRIED = 3
SAMPLED_ROWS = 50
MIN_RANKS_WITH_GAPS = 4
MIN_FALLS = 3
FIGURE = re.compile(r"\D{0,3}(\d[\d,]{0,20}(?:\.\d{1,9})?)")
DITTO_MARKS = ("=", '"', "〃")  # in a rank column, like an empty cell: tied with the row above
MEDALS = ("🥇", "🥈", "🥉")
ANY_NUMBER = re.compile(r"#|№|n[or°º]?\.?|num(?:ber|mer|éro|ero)?\.?")
RANK_CELL = re.compile(r"[T第]?\W{0,2}(\d{1,5})(?:\W{0,2}|[位名위]|st|nd|rd|th|\s.*|[-–]\d+)")


def html_lists(leads: list[Lead]) -> Iterator[Candidate]:
    """Each list element, and sibling ones joined: editors split a list around its pictures."""
    members: dict[Node, dict[Node, Lead]] = {}
    for lead in leads:
        if (item := _list_item(lead.line.block)) and item.parent and lead.text:
            entries = members.setdefault(item.parent, {})
            if item not in entries or (
                lead.line.block.heading and not entries[item].line.block.heading
            ):
                entries[item] = lead
    joined: dict[int, list[Candidate]] = {}
    for parent, entries in members.items():
        candidate = Candidate(list(entries.values()), {"list"}, _ordinals(parent, list(entries)))
        joined.setdefault(parent.path, []).append(candidate)
        if len(entries) >= MIN_ITEMS:
            yield candidate
    for parts in joined.values():
        if len(parts) > 1:
            numbers = [number for part in parts for number in part.numbers]
            yield Candidate([lead for part in parts for lead in part.leads], {"joined"}, numbers)


def _list_item(block: Node) -> Node | None:
    node: Node | None = block
    for _ in range(5):
        if node is None or node.tag == "li" or node.tag == "dt":
            return node
        node = node.parent
    return None


def _ordinals(parent: Node, items: list[Node]) -> list[int | None]:
    if parent.tag != "ol":
        return [None] * len(items)
    step = 1 if parent.element.get("reversed") is None else -1
    number = _integer(parent.element.get("start"), 1 if step == 1 else len(items))
    numbers: list[int | None] = []
    for item in items:
        numbers.append(number := _integer(item.element.get("value"), number))
        number += step
    return numbers


def _integer(value: object, default: int) -> int:
    text = str(value).strip()
    return int(text) if text.isdecimal() and len(text) < 8 else default


def table_columns(grids: list[Grid], leads: list[Lead]) -> Iterator[Candidate]:
    """The first columns of words in each table. Tables with the same header are also one."""
    alike: dict[tuple[str, ...], list[Grid]] = {}
    for grid in grids:
        yield from _name_columns(grid, leads)
        alike.setdefault(tuple(grid.header), []).append(grid)
    for parts in alike.values():
        if len(parts) > 1:
            rows = [row for part in parts for row in part.rows]
            yield from _name_columns(replace(parts[0], rows=rows), leads)


def _name_columns(grid: Grid, leads: list[Lead]) -> Iterator[Candidate]:
    if len(grid.rows) < MIN_ITEMS:
        return
    tried = 0
    if (rank_column := _rank_column(grid)) is not None:
        grid = replace(grid, rows=_without_detail_rows(grid.rows, rank_column))
    is_sorted = _is_sorted(grid, rank_column)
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
            ranks = [_rank((lead.row or [])[rank_column]) for lead in members]
            candidate.numbers = _without_ties(ranks)
        is_name = vocabulary.pattern("name").search(label.lower())
        candidate.facts = {"column": tried, "name_header": bool(is_name)}
        candidate.facts |= {"columns": len(grid.header), "sorted": is_sorted}
        if len(members) >= MIN_ITEMS:
            yield candidate
        if (tried := tried + 1) == NAME_COLUMNS_TRIED:
            return


def _without_detail_rows(rows: list[list[Cell]], rank_column: int) -> list[list[Cell]]:
    """An unranked row between ranks 4 and 5 is a note or an advert. Between 4 and 6 it is a tie."""
    ranked = [(at, rank) for at, row in enumerate(rows) if (rank := _rank(row[rank_column]))]
    details = {
        at
        for (start, rank), (end, following) in pairwise(ranked)
        if abs(following - rank) == 1
        for at in range(start + 1, end)
    }
    if len(details) > len(ranked) / 2:  # each item has some, so the last has too
        details.update(range(ranked[-1][0] + 1, len(rows)))
    return [row for at, row in enumerate(rows) if at not in details]


def only_enumerates(grid: Grid) -> bool:
    """Tracks, rounds and shirts are numbered too, but not called ranks, nor sorted by a figure."""
    if (column := _rank_column(grid)) is None or not (label := grid.header[column].lower()):
        return False
    says_rank = vocabulary.pattern("rank").search(label) and not ANY_NUMBER.fullmatch(label)
    return not (says_rank or _is_sorted(grid, column))


def _is_sorted(grid: Grid, rank_column: int | None) -> bool:
    """Whether the figures in some column fall from row to row, as a leaderboard's do."""
    rows = grid.rows[:SAMPLED_ROWS]
    for column in set(range(len(grid.header))) - {rank_column}:
        found = [FIGURE.match(row[column][0].text) if row[column] else None for row in rows]
        figures = [float(figure[1].replace(",", "")) for figure in found if figure]
        falls = sum(a > b for a, b in pairwise(figures))
        rises = sum(a < b for a, b in pairwise(figures))
        if falls >= max(MIN_FALLS, len(rows) / 2) and rises <= len(rows) // 8:
            return True
    return False


def _without_totals(members: list[Lead], rank_column: int | None) -> list[Lead]:
    """Rows that sum up the others: in the table's foot, named so, or unranked at either end."""

    def is_item(lead: Lead) -> bool:
        is_ranked = rank_column is None or _rank((lead.row or [])[rank_column]) is not None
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


def ranks_in_table(candidate: Candidate) -> list[int | None] | None:
    """What its table's rank column says of each lead, ties and all."""
    if not candidate.grid or (column := _rank_column(candidate.grid)) is None:
        return None
    ranks: list[int | None] = []
    for cell in (lead.row[column] if lead.row else [] for lead in candidate.leads):
        is_ditto = ranks and (not cell or cell[0].text in DITTO_MARKS)
        ranks.append(ranks[-1] if is_ditto else _rank(cell))
    return ranks


def _rank(cell: Cell) -> int | None:
    if cell and cell[0].text in MEDALS:
        return MEDALS.index(cell[0].text) + 1
    found = RANK_CELL.fullmatch(cell[0].text) if cell else None
    return int(found[1]) if found else None


def _without_ties(ranks: list[int | None]) -> list[int | None]:
    """Tied ranks and bands ("=12", "801-1000") never fall, and so count like any others."""
    known = [rank for rank in ranks if rank is not None]
    if ranks and ranks[0] and all(a <= b for a, b in pairwise(known)):
        return list(range(ranks[0], ranks[0] + len(ranks)))
    return ranks


def _rank_column(grid: Grid) -> int | None:
    for column, label in enumerate(grid.header[:3]):
        cells = [row[column] for row in grid.rows[:SAMPLED_ROWS]]
        if sum(len(cell) == 1 and len(cell[0].text) > 12 for cell in cells) > len(cells) / 2:
            continue
        ranks = list(map(_rank, cells))
        needed = 0.2 if vocabulary.pattern("rank").search(label.lower()) else 0.6
        known = [rank for rank in ranks if rank is not None]
        has_gaps = len(known) >= max(MIN_RANKS_WITH_GAPS, len(ranks) / 4)
        offsets = [rank - at for at, rank in enumerate(ranks) if rank is not None]
        is_tied = has_gaps and sum(a == b for a, b in pairwise(offsets)) >= 0.6 * len(offsets)
        if is_tied or regularity(known if has_gaps else ranks) >= needed:
            return column
    return None
