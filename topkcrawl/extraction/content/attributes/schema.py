"""Infers one schema from the pairs of all items: which columns there are, and their types."""

from collections import Counter

from topkcrawl.extraction.content.attributes.cells import read_cells
from topkcrawl.extraction.content.attributes.columns import (
    QUALIFIER,
    Pairs,
    gather_columns,
    without_duplicates,
)
from topkcrawl.extraction.content.attributes.pairs import FOOTNOTE, Origin, Pair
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
MAX_ACTION_CHARS = 30
BLANKS = frozenset(("", "-", "--", "–", "—", "?"))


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
        kind, cells = read_cells(filled, language)
        for at, cell in cells.items():
            rows[at][name] = cell
        schema.append(Column(name, kind))
    return schema, rows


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
