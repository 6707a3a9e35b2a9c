"""Gives the columns their roles, so that an item has at most one cell of each."""

import re
from dataclasses import replace

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.attributes.cells import read_cells
from topkcrawl.extraction.content.attributes.labels import meaning_of
from topkcrawl.extraction.content.attributes.pairs import Pair
from topkcrawl.extraction.content.names.context import are_recordings, are_works
from topkcrawl.extraction.content.names.parts import most
from topkcrawl.extraction.content.roles import ROLES
from topkcrawl.extraction.page import vocabulary
from topkcrawl.items import Title
from topkcrawl.records import Cell, Column

HELD_SHARE = 0.6
MIN_FOUND = 2
MAX_RATING = 100
MAX_PRICE_SCORE = 5  # "Price: 4.5" may be a mark for value
OVERALL = re.compile(languages.regex("content.labels.overall"), re.IGNORECASE)
STREET = re.compile(r"^\d+\w? [^\W\d]{2,} [^\W\d]|[^\W\d] \d+\w?, ")
FITTING_TYPES = {"price": ("money",), "rating": ("rating", "number"), "year": ("year",)}

Rows = list[dict[str, Cell]]


def assign_roles(schema: list[Column], rows: Rows, title: Title) -> None:
    """Sets the roles that labels give. Two columns share one only where no item has both."""
    roles = {column.name: _role(column, _cells(column, rows), title) for column in schema}
    for role in ROLES:
        taken: set[int] = set()
        fitting = [column for column in schema if roles[column.name] == role]
        for column in sorted(fitting, key=lambda column: _precedence(column, rows)):
            having = {at for at, row in enumerate(rows) if column.name in row}
            if not having & taken:
                column.role = role
                taken |= having


def lacking(role: str, schema: list[Column], rows: Rows) -> list[int]:
    """The indexes of the items that have no cell of the role, or one without its number."""
    names = [column.name for column in schema if column.role == role]
    cells = (next((row[name] for name in names if name in row), None) for row in rows)
    return [
        at
        for at, cell in enumerate(cells)
        if cell is None or (role in FITTING_TYPES and cell.value is None)
    ]


def complete_role(
    role: str, found: dict[int, Pair], schema: list[Column], rows: Rows, language: str | None
) -> None:
    """Puts what the model found into the role's empty cells, or into a new column."""
    found = {at: found[at] for at in lacking(role, schema, rows) if at in found} if found else {}
    if not found:
        return
    label = role.title()
    kind, cells = read_cells(
        {at: p._replace(label=p.label or label) for at, p in found.items()}, language
    )
    if kind not in FITTING_TYPES.get(role, ("text",)):
        return
    own = [column.name for column in schema if column.role == role]
    if not own and (column := _holding(role, cells, schema, rows)):
        column.role, own = role, [column.name]
    elif not own:
        if len(found) < MIN_FOUND:
            return
        taken = {column.name.casefold() for column in schema}
        names = (label, f"{label} value", *(f"{label} {n}" for n in range(2, len(schema) + 2)))
        own = [next(name for name in names if name.casefold() not in taken)]
        schema.append(Column(own[0], kind, role))
    for at, cell in cells.items():
        row = rows[at]
        name = next((name for name in own if name in row), None)
        if role in FITTING_TYPES and cell.value is None:
            continue
        if name is None:
            row[own[0]] = cell
        elif row[name].value is None and cell.text in row[name].text.partition("(")[0]:
            row[name] = replace(cell, label=row[name].label, text=row[name].text)


def _holding(role: str, found: dict[int, Cell], schema: list[Column], rows: Rows) -> Column | None:
    """The column that most of what was found stands in already, if that is most of the column."""
    for column in schema:
        if not column.role and _fits(column, role):
            cells = {at: row[column.name] for at, row in enumerate(rows) if column.name in row}
            same = sum(
                at in cells
                and (
                    cells[at].text == cell.text
                    or (cell.value is not None and cells[at].value == cell.value)
                )
                for at, cell in found.items()
            )
            if same > HELD_SHARE * max(len(cells), len(found)):
                return column
    return None


def _cells(column: Column, rows: Rows) -> list[Cell]:
    return [row[column.name] for row in rows if column.name in row]


def _fits(column: Column, role: str) -> bool:
    return column.type in FITTING_TYPES.get(role, ("text",))


def _role(column: Column, cells: list[Cell], title: Title) -> str | None:
    role = meaning_of(column.name)
    if column.type == "year":
        is_dated = column.name == "Year" or vocabulary.pattern("year").search(column.name.lower())
        role = "year" if is_dated else None
    elif column.name == "Detail" and _are_creators(cells, title):
        role = "creator"
    elif column.name == "Location" and most([STREET.search(cell.text) for cell in cells]):
        role = "address"
    if role == "price" and column.type == "number":  # the page leaves the currency out
        amounts = (cell.value for cell in cells if isinstance(cell.value, int | float))
        is_amount = any(map(str.isdigit, cells[0].text)) and max(amounts) > MAX_PRICE_SCORE
        return role if is_amount else None
    if role == "rating":
        values = [cell.value for cell in cells if isinstance(cell.value, int | float)]
        if not all(0 <= value <= MAX_RATING for value in values):
            return None
    return role if role and role in ROLES and _fits(column, role) else None


def _are_creators(cells: list[Cell], title: Title) -> bool:
    """Whether the cells name creators: any text beside a song, or "by ..." beside a work."""
    word = vocabulary.by_word(title.language) if title.language else languages.regex("lists.by")
    by = re.compile(f"{word} ", re.IGNORECASE)
    return are_recordings(title) or (are_works(title) and all(by.match(c.text) for c in cells))


def _precedence(column: Column, rows: Rows) -> tuple[bool, bool, int]:
    is_named = meaning_of(column.name) is not None
    return not is_named, not OVERALL.search(column.name), -len(_cells(column, rows))
