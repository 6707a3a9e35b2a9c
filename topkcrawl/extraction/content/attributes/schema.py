"""Infers one schema from the pairs of all items: which columns there are, and their types."""

from collections import Counter

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.attributes.columns import (
    QUALIFIER,
    Pairs,
    gather_columns,
    without_duplicates,
)
from topkcrawl.extraction.content.attributes.pairs import FOOTNOTE, Origin, Pair
from topkcrawl.extraction.content.values.numbers import decimal_mark
from topkcrawl.extraction.content.values.parse import TEXT, Value, read_value
from topkcrawl.extraction.content.values.periods import period_of
from topkcrawl.extraction.content.values.ranges import Range, read_range
from topkcrawl.extraction.content.values.units import unit_of
from topkcrawl.extraction.dates.years import YEAR_IN_COLUMN
from topkcrawl.extraction.page import vocabulary
from topkcrawl.records import Cell, Column

MAX_COLUMNS = 60
# The share of the items that must have an attribute, by how surely the page marks it as one.
NEEDED_SHARE = {
    Origin.ROW: 0,
    Origin.NAME: 0,
    Origin.MARKED: 0.2,
    Origin.ELSEWHERE: 0.2,
    Origin.RECURRING: 0.4,
    Origin.BARE: 0.6,
}
PROSE_SHARE = 0.5
PROSE_WORDS = 9
TYPED_SHARE = 0.6
MIN_YEARS = 3  # fewer may be counts that look like years
MAX_ACTION_CHARS = 30
BLANKS = frozenset(("", "-", "--", "–", "—", "?"))
UNKNOWN = frozenset(languages.words("content.values.unknown"))
FREE = frozenset(languages.words("content.prices.free"))


def infer_schema(
    items: list[list[Pair]], language: str | None
) -> tuple[list[Column], list[dict[str, Cell]]]:
    """The columns, and each item's cells. An item that lacks an attribute has no such cell."""
    columns = [column for column in gather_columns(items) if _is_attribute(column, len(items))]
    schema: list[Column] = []
    rows: list[dict[str, Cell]] = [{} for _ in items]
    for column in without_duplicates(columns[: 2 * MAX_COLUMNS])[:MAX_COLUMNS]:
        name = _name(column, {known.name for known in schema})
        filled = {at: pair for at, pair in column.items() if not _is_blank(pair.text)}
        kind, values, highs = _read_column(filled, language)
        for at, pair in filled.items():
            rows[at][name] = _cell(pair, values.get(at, TEXT), highs.get(at))
        schema.append(Column(name, kind))
    return schema, rows


def _cell(pair: Pair, value: Value, high: int | float | None) -> Cell:
    cell = Cell(pair.label, pair.text, value.value, value.unit)
    if not isinstance(value.value, int | float):
        return cell
    cell.value_max = high
    if value.type == "money":
        cell.period = period_of(pair.text, pair.label)
    elif value.type == "quantity" and (unit := unit_of(value.unit or "", pair.label)):
        cell.base_value, cell.base_unit = unit.to_base(value.value), unit.base
        cell.base_value_max = None if high is None else unit.to_base(high)
    return cell


def _is_attribute(column: Pairs, size: int) -> bool:
    """Whether enough items have the column, and it is not a button or boilerplate."""
    pairs = list(column.values())
    origins = {pair.origin for pair in pairs}
    share = min(NEEDED_SHARE[origin] for origin in origins)
    # A lead-in to a paragraph ("Onboarding: Offers a...") is an attribute only if it is usual.
    if share and sum(pair.text.count(" ") >= PROSE_WORDS for pair in pairs) > len(pairs) / 2:
        share = max(share, PROSE_SHARE)
    if len(pairs) < max(2 if share else 1, share * size):
        return False
    texts = {pair.text.lower() for pair in pairs}
    if all(map(_is_blank, texts)) or sum(map(_is_button, pairs)) > len(pairs) / 2:
        return False
    is_guessed = origins <= {Origin.RECURRING, Origin.BARE}
    is_boilerplate = len(texts) == 1 and (is_guessed or _is_below_its_label(pairs[0]))
    return not is_boilerplate or texts <= {"yes", "no", "✓", "✔", "✅"}


def _is_blank(text: str) -> bool:
    return FOOTNOTE.sub("", text).strip() in BLANKS


def _is_below_its_label(pair: Pair) -> bool:
    is_defined = pair.lines and pair.lines[0].block.tag in ("dt", "th", "td")
    return pair.origin == Origin.MARKED and len(pair.lines) > 1 and not is_defined


def _is_button(pair: Pair) -> bool:
    if not pair.lines or not vocabulary.pattern("action").match(
        pair.text[:MAX_ACTION_CHARS].lower()
    ):
        return False
    last = pair.lines[-1]
    is_linked = any(node.link for _, node in last.pieces) or last.block.closest("button")
    return bool(is_linked) and pair.text.count(" ") < PROSE_WORDS


def _name(column: Pairs, taken: set[str]) -> str:
    """The commonest label, without a bracketed qualifier that the items don't share."""
    labels = Counter(column[at].label for at in sorted(column))
    label = labels.most_common(1)[0][0]
    if len({"".join(QUALIFIER.findall(other.casefold())) for other in labels}) > 1:
        label = QUALIFIER.sub("", label) or label
    name, copy = label, 1
    while name in taken:
        name = f"{label} {(copy := copy + 1)}"
    return name


def _read_column(
    column: Pairs, language: str | None
) -> tuple[str, dict[int, Value], dict[int, int | float]]:
    """The type that most cells have, the values of those that fit it, and ranges' upper ends."""
    known = {at: pair for at, pair in column.items() if pair.text.lower() not in UNKNOWN}
    mark = decimal_mark((pair.text for pair in known.values() if not pair.value), language)
    values = {
        at: pair.value or read_value(pair.text, pair.label, language, mark)
        for at, pair in known.items()
    }
    ranges = _read_ranges(known, values, language, mark)
    values |= {at: found.low for at, found in ranges.items()}
    highs = {at: found.high for at, found in ranges.items()}
    counts = Counter(value.type for value in values.values())
    if counts["money"]:
        free = [at for at, pair in known.items() if pair.text.lower() in FREE]
        values |= dict.fromkeys(free, Value("money", 0))
        counts["money"] += len(free)
    is_yearly = all(YEAR_IN_COLUMN.fullmatch(pair.text) for pair in known.values())
    if is_yearly and counts["number"] == len(known) >= MIN_YEARS:
        return "year", values, highs
    kind = max(counts, key=lambda kind: (kind not in ("text", "number")) * counts[kind], default="")
    # A bare number among ratings or prices is one of them, with its unit left out.
    fitting = {kind, "number"} if kind in ("rating", "money", "quantity") else {kind}
    fitting |= {"year"} if kind == "date" else set()
    if kind == "text" or counts["number"] > 2 * counts[kind] or kind == "number":
        kind, fitting = "number", {"number", "year"}
    if not values or sum(counts[other] for other in fitting) < TYPED_SHARE * len(values):
        return "text", {}, {}
    typed = {
        at: value._replace(value=str(value.value)) if kind == "date" else value
        for at, value in values.items()
        if value.type in fitting
    }
    return kind, typed, highs


def _read_ranges(
    column: Pairs, values: dict[int, Value], language: str | None, mark: str
) -> dict[int, Range]:
    ranges = {
        at: found
        for at, pair in column.items()
        if values[at] == TEXT and (found := read_range(pair.text, pair.label, language, mark))
    }
    # "2-3" may be a score or a code, unless it stands among single numbers.
    if any(value.type == "number" for value in values.values()):
        return ranges
    return {at: found for at, found in ranges.items() if found.low.type != "number"}
