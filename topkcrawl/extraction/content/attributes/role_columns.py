"""Gives the columns their roles, so that an item has at most one cell of each."""

import re
from dataclasses import replace

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.attributes.awards import are_awards
from topkcrawl.extraction.content.attributes.labels import meaning_of
from topkcrawl.extraction.content.attributes.pairs import Origin, Pair
from topkcrawl.extraction.content.attributes.schema import infer_schema
from topkcrawl.extraction.content.names.context import are_recordings, are_works
from topkcrawl.extraction.content.names.parts import most
from topkcrawl.extraction.content.roles import ROLES
from topkcrawl.extraction.page import vocabulary
from topkcrawl.items import Title
from topkcrawl.records import Cell, Column

AWARD_SHARE = 0.6
MAX_RATING = 100
UNNAMED = re.compile(r"(?:Detail|Note)(?: \d)?")
OVERALL = re.compile(languages.regex("content.labels.overall"), re.IGNORECASE)
SCORE = re.compile(
    r"(?<![\d.,/])\d{1,3}(?:[.,]\d\d?)?\s?(?:/|out of)\s?(?:5|10|100)(?![\d/]|[.,][1-9])"
    r"|^\d\d?(?:[.,]\d\d?)?(?=\s?[★☆⭐(]| [A-Z][a-z]+$)"
)
STREET = re.compile(r"^\d+\w? [^\W\d]{2,} [^\W\d]|[^\W\d] \d+\w?, ")
FITTING_TYPES = {"price": ("money",), "rating": ("rating", "number"), "year": ("year",)}

Rows = list[dict[str, Cell]]


def rating_pair(pairs: list[Pair]) -> Pair | None:
    """The score inside a longer text under a rating's label: "4.6/5 (1,200 reviews) on G2"."""
    for pair in pairs:
        if meaning_of(pair.label) == "rating" and (score := SCORE.search(pair.text)):
            return pair._replace(text=score[0])
    return None


def assign_roles(schema: list[Column], rows: Rows, title: Title, prices: set[int]) -> None:
    """Sets each column's role. `prices` holds the indexes of the items that have a price."""
    # Two columns share a role only where no item has both.
    roles = {column.name: _role(column, _cells(column, rows), title) for column in schema}
    rated = [column for column in schema if column.type == "rating"]
    if "rating" not in roles.values() and len(rated) == 1 and _is_overall_rating(rated[0].name):
        roles[rated[0].name] = "rating"
    for role in ROLES:
        taken: set[int] = set()
        fitting = [column for column in schema if roles[column.name] == role]
        for column in sorted(fitting, key=lambda column: _precedence(column, rows)):
            having = {at for at, row in enumerate(rows) if column.name in row}
            holds_no_prices = role == "price" and column.type == "money" and not having & prices
            if not having & taken and not holds_no_prices:
                column.role = role
                taken |= having


def complete_role(
    role: str, found: dict[int, Pair], schema: list[Column], rows: Rows, language: str | None
) -> None:
    """Puts what was found into the role's empty cells, or into a new column if it has none."""
    label = role.title()
    pairs = {at: [Pair(label, p.text, Origin.MARKED, value=p.value)] for at, p in found.items()}
    columns, cells = infer_schema([pairs.get(at, []) for at in range(len(rows))], language)
    if not columns or not _fits(columns[0], role):
        return
    own = [column.name for column in schema if column.role == role]
    if not own:
        taken = {column.name.casefold() for column in schema}
        names = (label, f"{label} value", *(f"{label} {n}" for n in range(2, len(schema) + 2)))
        own = [next(name for name in names if name.casefold() not in taken)]
        schema.append(replace(columns[0], name=own[0], role=role))
    for at, (row, new) in enumerate(zip(rows, cells, strict=True)):
        cell = new.get(label)
        if cell is None or (role in FITTING_TYPES and cell.value is None):
            continue
        name = next((name for name in own if name in row), None)
        if name is None:
            row[own[0]] = replace(cell, label=found[at].label)
        elif row[name].value is None and found[at].text in row[name].text:
            row[name] = replace(cell, label=row[name].label, text=row[name].text)


def _cells(column: Column, rows: Rows) -> list[Cell]:
    return [row[column.name] for row in rows if column.name in row]


def _fits(column: Column, role: str) -> bool:
    return column.type in FITTING_TYPES.get(role, ("text",))


def _role(column: Column, cells: list[Cell], title: Title) -> str | None:
    role = meaning_of(column.name)
    if column.type == "year":
        is_dated = column.name == "Year" or vocabulary.pattern("year").search(column.name.lower())
        role = "year" if is_dated else None
    elif UNNAMED.fullmatch(column.name) or column.name.lower() == "best for":
        if are_awards([cell.text for cell in cells], AWARD_SHARE):
            role = "award"
        elif column.name == "Detail" and _are_creators(cells, title):
            role = "creator"
    elif column.name == "Location" and most([STREET.search(cell.text) for cell in cells]):
        role = "address"
    if role == "price" and column.type == "number":  # the page leaves the currency out
        return role if any(map(str.isdigit, cells[0].text)) else None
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


def _is_overall_rating(label: str) -> bool:
    """Whether the label names an overall rating, and not one aspect such as "Difficulty"."""
    return bool(re.search("score|rating|verdict", label, re.IGNORECASE))


def _precedence(column: Column, rows: Rows) -> tuple[bool, bool, int]:
    is_named = meaning_of(column.name) is not None
    return not is_named, not OVERALL.search(column.name), -len(_cells(column, rows))
