"""Infers one schema from the pairs of all items."""

import re
from collections import Counter

from rapidfuzz import fuzz, process

from topkcrawl.content.labelled import Pair
from topkcrawl.content.values import read_value
from topkcrawl.records import Cell, Column

MAX_COLUMNS = 60
MAX_SPELLINGS = 400
SAME_SPELLING = 88
EXPLICIT_SHARE = 0.2
IMPLICIT_SHARE = 0.4
TYPED_SHARE = 0.6
QUALIFIER = re.compile(r"\s?\([^()]*\)")
WORD = re.compile(r"[\w%]+")
ENDING = re.compile(r"(?<=\w{3})(?:ing|es|e|s)$")
FILLER_WORDS = frozenset(("the", "of", "a", "our", "total"))
MISSING = frozenset(("-", "–", "—", "?"))


def infer_schema(
    items: list[list[Pair]], language: str | None
) -> tuple[list[Column], list[dict[str, Cell]]]:
    """The columns, and each item's cells. An item that lacks an attribute has no such cell."""
    columns = _merge_spellings(items)
    schema: list[Column] = []
    rows: list[dict[str, Cell]] = [{} for _ in items]
    for column in columns:
        is_explicit = any(pair.is_explicit for pair in column.values())
        needed = max(2, (EXPLICIT_SHARE if is_explicit else IMPLICIT_SHARE) * len(items))
        is_boilerplate = not is_explicit and len({pair.text for pair in column.values()}) == 1
        if len(column) < needed or (is_boilerplate and len(next(iter(column.values())).text) > 20):
            continue
        name = _name(column, {known.name for known in schema})
        filled = {at: pair for at, pair in column.items() if pair.text not in MISSING}
        values = {at: read_value(pair.text, pair.label, language) for at, pair in filled.items()}
        kind = _type([value.type for value in values.values()])
        for at, pair in filled.items():
            value = values[at]
            fits = value.type == kind or (value.type, kind) in (
                ("number", "rating"),
                ("year", "number"),
            )
            rows[at][name] = Cell(pair.label, pair.text, *(value[1:] if fits else ()))
        schema.append(Column(name, kind))
        if len(schema) == MAX_COLUMNS:
            break
    return schema, rows


def _merge_spellings(items: list[list[Pair]]) -> list[dict[int, Pair]]:
    """Labels are one attribute if they are spelt alike and no item has both."""
    spellings: dict[str, dict[int, Pair]] = {}
    for at, pairs in enumerate(items):
        for pair in pairs:
            spellings.setdefault(" ".join(pair.label.casefold().split()), {}).setdefault(at, pair)
    commonest = sorted(spellings, key=lambda spelling: -len(spellings[spelling]))[:MAX_SPELLINGS]
    merged: dict[str, dict[int, Pair]] = {}
    stems: dict[str, str] = {}
    for spelling in commonest:
        column, stem = spellings[spelling], _stem(spelling)
        alike = process.extract(stem, stems, scorer=fuzz.ratio, score_cutoff=SAME_SPELLING)
        for other_stem, _, other in alike:
            same_figures = re.findall(r"\d+", stem) == re.findall(r"\d+", other_stem)
            if same_figures and all(
                merged[other][at].text == column[at].text for at in merged[other].keys() & column
            ):
                merged[other] = column | merged[other]
                break
        else:
            merged[spelling], stems[spelling] = column, stem
    return [merged[spelling] for spelling in spellings if spelling in merged]


def _stem(label: str) -> str:
    words = WORD.findall(QUALIFIER.sub("", label))
    return " ".join(ENDING.sub("", word) for word in words if word not in FILLER_WORDS) or label


def _name(column: dict[int, Pair], taken: set[str]) -> str:
    """The commonest label, without a bracketed qualifier that the items don't share."""
    labels = Counter(pair.label for pair in column.values())
    label = labels.most_common(1)[0][0]
    if len({"".join(QUALIFIER.findall(other.casefold())) for other in labels}) > 1:
        label = QUALIFIER.sub("", label) or label
    name, copy = label, 1
    while name in taken:
        name = f"{label} {(copy := copy + 1)}"
    return name


def _type(types: list[str]) -> str:
    counts = Counter(types)
    typed = [kind for kind, _ in counts.most_common() if kind != "text"]
    return typed[0] if typed and counts[typed[0]] >= TYPED_SHARE * len(types) else "text"
