"""Reads the values of one column. Each of its cells tells about the others."""

import re
from collections import Counter

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.attributes.columns import Pairs
from topkcrawl.extraction.content.attributes.icons import is_falling
from topkcrawl.extraction.content.attributes.pairs import Pair
from topkcrawl.extraction.content.values.numbers import RAISED, decimal_mark
from topkcrawl.extraction.content.values.parse import CODE, DURATION, TEXT, Value, read_value
from topkcrawl.extraction.content.values.periods import period_of
from topkcrawl.extraction.content.values.ranges import read_range
from topkcrawl.extraction.content.values.signs import ARROW, SIGNED, is_change, with_plain_signs
from topkcrawl.extraction.content.values.units import unit_of
from topkcrawl.extraction.dates.years import YEAR_IN_COLUMN
from topkcrawl.records import Cell

TYPED_SHARE = 0.6
MIN_YEARS = 3  # fewer may be counts that look like years
UNKNOWN = frozenset(languages.words("content.values.unknown"))
FREE = frozenset(languages.words("content.prices.free"))
SMALL_M = re.compile(r"(?<=\d) ?m(?=\+?$)")
TIMED = re.compile(r"\d ?(?:h|hrs?|hours?|mins?|minutes|s|secs?)$")
SCALED = re.compile(r"\d ?(?:[kKB]|bn|b|million|billion)\+?$")
POWER = re.compile(rf"10[{RAISED[:-1]}]+")
LARGE = re.compile(rf"[\d,. ]{{4}}|[{RAISED}]")

Highs = dict[int, int | float]  # the upper ends of ranges


def read_cells(column: Pairs, language: str | None) -> tuple[str, dict[int, Cell]]:
    """The type that most cells have, and the cells. Those of another type have no value."""
    column = _with_arrows(column)
    known = {at: pair for at, pair in column.items() if pair.text.lower() not in UNKNOWN}
    values, highs = _read(known, language)
    kind, fitting = _type_of(known, values)
    typed = {at: value for at, value in values.items() if value.type in fitting}
    if kind == "date":
        typed = {at: value._replace(value=str(value.value)) for at, value in typed.items()}
    cells = (
        _cell(pair, typed.get(at, TEXT), highs.get(at), language) for at, pair in column.items()
    )
    return kind, dict(zip(column, cells, strict=True))


def _with_arrows(column: Pairs) -> Pairs:
    """Writes an arrow before each change that only an icon shows to be a fall."""
    changes = {at: p for at, p in column.items() if p.lines and is_change(p.text, p.label)}
    if any(SIGNED.match(pair.text) or ARROW.search(pair.text) for pair in changes.values()):
        return column
    figures = ((at, pair) for at, pair in changes.items() if any(map(str.isdigit, pair.text[:2])))
    falls = ((at, pair) for at, pair in figures if is_falling(pair.lines[-1], pair.text))
    return column | {at: pair._replace(text=f"▼ {pair.text}") for at, pair in falls}


def _read(column: Pairs, language: str | None) -> tuple[dict[int, Value], Highs]:
    label = next((pair.label for pair in column.values()), "")
    texts = _made_plain([pair.text for pair in column.values()], label, language)
    mark = decimal_mark((pair.text for pair in column.values() if not pair.value), language)
    values, ranges = {}, {}
    for (at, pair), text in zip(column.items(), texts, strict=True):
        values[at] = pair.value or read_value(text, pair.label, language, mark)
        if values[at] == TEXT and (found := read_range(text, pair.label, language, mark)):
            ranges[at] = found
    types = {value.type for value in values.values()}
    # "2-3" may be a score or a code, unless it stands among single numbers.
    ranges = {at: r for at, r in ranges.items() if r.low.type != "number" or "number" in types}
    values |= {at: found.low for at, found in ranges.items()}
    if any(value.type == "money" for value in values.values()):
        values |= {
            at: Value("money", 0) for at, pair in column.items() if pair.text.lower() in FREE
        }
    return values, {at: found.high for at, found in ranges.items()}


def _made_plain(texts: list[str], label: str, language: str | None) -> list[str]:
    """Spells out what only the column makes clear, and blanks what it shows to be no value."""
    if any(CODE.fullmatch(text) and len(text) > 2 for text in texts):
        return [""] * len(texts)  # the other numbers are codes too
    if any(map(SMALL_M.search, texts)):
        if any(DURATION.fullmatch(text) or TIMED.search(text) for text in texts):
            texts = [SMALL_M.sub(" min", text) for text in texts]
        elif any(map(SCALED.search, texts)):
            texts = [SMALL_M.sub("M", text) for text in texts]
    # Among small numbers, "10²" may be 10 with a footnote.
    if any(map(POWER.fullmatch, texts)) and 2 * sum(map(bool, map(LARGE.search, texts))) < len(
        texts
    ):
        texts = ["" if POWER.fullmatch(text) else text for text in texts]
    return with_plain_signs(texts, label, language)


def _type_of(column: Pairs, values: dict[int, Value]) -> tuple[str, set[str]]:
    """The column's type, and the types of value that fit it."""
    counts = Counter(value.type for value in values.values())
    is_yearly = all(YEAR_IN_COLUMN.fullmatch(pair.text) for pair in column.values())
    if is_yearly and counts["number"] == len(column) >= MIN_YEARS:
        return "year", {"number"}
    kind = max(counts, key=lambda kind: (kind not in ("text", "number")) * counts[kind], default="")
    # A bare number among ratings or prices is one of them, with its unit left out.
    fitting = {kind, "number"} if kind in ("rating", "money", "quantity") else {kind}
    fitting |= {"year"} if kind == "date" else set()
    if kind == "text" or counts["number"] > 2 * counts[kind] or kind == "number":
        kind, fitting = "number", {"number", "year"}
    if not values or sum(counts[other] for other in fitting) < TYPED_SHARE * len(values):
        return "text", set()
    return "number" if kind == "level" else kind, fitting


def _cell(pair: Pair, value: Value, high: int | float | None, language: str | None) -> Cell:
    cell = Cell(pair.label, pair.text, value.value, value.unit)
    if not isinstance(value.value, int | float):
        return cell
    cell.value_max = high
    if value.type == "money":
        cell.period = period_of(pair.text, pair.label)
    elif value.type == "quantity" and (unit := unit_of(value.unit or "", pair.label, language)):
        cell.base_value, cell.base_unit = unit.to_base(value.value), unit.base
        cell.base_value_max = None if high is None else unit.to_base(high)
    return cell
