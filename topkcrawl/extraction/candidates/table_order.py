"""What orders a table's rows: a column of ranks, a figure, or only time."""

import re
from itertools import pairwise

from topkcrawl.extraction.candidates.leads import Candidate
from topkcrawl.extraction.candidates.sequences import has_ties, regularity
from topkcrawl.extraction.dates.years import YEAR_IN_TEXT
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.grid import Cell, Grid

SAMPLED_ROWS = 50
MIN_RANKS_WITH_GAPS = 4
MIN_FALLS = 3
MAX_DATE_CHARS = 30
FIGURE = re.compile(r"\D{0,3}(\d[\d,]{0,20}(?:\.\d{1,9})?)")
DITTO_MARKS = ("=", '"', "〃")  # in a rank column, like an empty cell: tied with the row above
MEDALS = ("🥇", "🥈", "🥉")
ANY_NUMBER = re.compile(r"#|№|n[or°º]?\.?|num(?:ber|mer|éro|ero)?\.?")
RANK_CELL = re.compile(r"[T第]?\W{0,2}(\d{1,5})(?:\W{0,2}|[位名위]|st|nd|rd|th|\s.*|[-–]\d+)")


def rank_in(cell: Cell) -> int | None:
    if cell and cell[0].text in MEDALS:
        return MEDALS.index(cell[0].text) + 1
    found = RANK_CELL.fullmatch(cell[0].text) if cell else None
    return int(found[1]) if found else None


def find_rank_column(grid: Grid) -> int | None:
    for column, label in enumerate(grid.header[:3]):
        cells = [row[column] for row in grid.rows[:SAMPLED_ROWS]]
        if sum(len(cell) == 1 and len(cell[0].text) > 12 for cell in cells) > len(cells) / 2:
            continue
        ranks = list(map(rank_in, cells))
        needed = 0.2 if vocabulary.pattern("rank").search(label.lower()) else 0.6
        known = [rank for rank in ranks if rank is not None]
        has_gaps = len(known) >= max(MIN_RANKS_WITH_GAPS, len(ranks) / 4)
        offsets = [rank - at for at, rank in enumerate(ranks) if rank is not None]
        is_tied = has_gaps and sum(a == b for a, b in pairwise(offsets)) >= 0.6 * len(offsets)
        if is_tied or has_ties(ranks) or regularity(known if has_gaps else ranks) >= needed:
            return column
    return None


def ranks_in_table(candidate: Candidate) -> list[int | None] | None:
    """What its table's rank column says of each lead, ties and all."""
    if not candidate.grid or (column := find_rank_column(candidate.grid)) is None:
        return None
    ranks: list[int | None] = []
    for cell in (lead.row[column] if lead.row else [] for lead in candidate.leads):
        is_ditto = ranks and (not cell or cell[0].text in DITTO_MARKS)
        ranks.append(ranks[-1] if is_ditto else rank_in(cell))
    return ranks


def only_enumerates(grid: Grid) -> bool:
    """Whether the rows are numbered as tracks, episodes or shirts are, and not ranked."""
    if (column := find_rank_column(grid)) is None:
        return False
    label = grid.header[column].lower()
    if vocabulary.pattern("rank").search(label) and not ANY_NUMBER.fullmatch(label):
        return False
    return is_chronological(grid) or (bool(label) and not is_sorted(grid, column))


def is_sorted(grid: Grid, rank_column: int | None) -> bool:
    """Whether the figures in some column fall from row to row, as a leaderboard's do."""
    rows = grid.rows[:SAMPLED_ROWS]
    for column in set(range(len(grid.header))) - {rank_column}:
        texts = [row[column][0].text for row in rows if row[column]]
        found = (FIGURE.match(text) for text in texts if not YEAR_IN_TEXT.fullmatch(text))
        figures = [float(figure[1].replace(",", "")) for figure in found if figure]
        falls = sum(a > b for a, b in pairwise(figures))
        rises = sum(a < b for a, b in pairwise(figures))
        if falls >= max(MIN_FALLS, len(rows) / 2) and rises <= len(rows) // 8:
            return True
        if falls >= MIN_FALLS and not rises and len(figures) == len(rows):  # small counts tie
            return True
    return False


def is_chronological(grid: Grid) -> bool:
    """Whether some column gives each row a year, and the years run one way."""
    rows = grid.rows[:: 1 + len(grid.rows) // SAMPLED_ROWS]
    for column in range(len(grid.header)):
        texts = [row[column][0].text for row in rows if row[column]]
        found = (YEAR_IN_TEXT.search(text) for text in texts if len(text) <= MAX_DATE_CHARS)
        years = [year[0] for year in found if year]
        if len(years) >= max(0.8 * len(rows), 5) and len(set(years)) > 1:
            in_order = sorted(years)
            if years in (in_order, in_order[::-1]):
                return True
    return False
