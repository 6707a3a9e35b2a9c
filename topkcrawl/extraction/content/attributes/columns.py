"""Gathers pairs into columns, merging the spellings of one attribute."""

import re

from rapidfuzz import fuzz, process

from topkcrawl.extraction.content.attributes.pairs import Origin, Pair

Pairs = dict[int, Pair]  # one column: the pair of each item that has one

MAX_SPELLINGS = 400
SAME_SPELLING = 88
MIN_DUPLICATE_VALUES = 3  # two columns of yes and no may agree by chance
QUALIFIER = re.compile(r"\s?\([^()]*\)")
WORD = re.compile(r"[\w%]+")
ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
FILLER_WORDS = frozenset(("the", "of", "a", "our", "total", "key", "main", "top"))
SYNONYMS = {
    label: group[0]
    for group in (
        ("price", "cost", "costs"),
        ("starting price", "starts at", "starting at", "price from", "pricing starts at"),
        ("pros", "advantages", "what we like", "the good", "reasons to buy"),
        ("cons", "disadvantages", "drawbacks", "what we don't like", "the bad", "reasons to avoid"),
        ("best for", "ideal for", "perfect for", "great for", "who it's for"),
        ("director", "directed by"),
        ("author", "written by"),
        ("founded", "established", "year founded", "year established"),
        ("released", "release date"),
        ("runtime", "run time", "running time"),
        ("headquarters", "hq"),
        ("color", "colour"),
    )
    for label in group
}


def gather_columns(items: list[list[Pair]]) -> list[Pairs]:
    """Groups the pairs into columns, in page order. An item's first pair of a label wins."""
    spellings: dict[str, Pairs] = {}
    for at, pairs in enumerate(items):
        for pair in pairs:
            spelling = " ".join(pair.label.casefold().replace("’", "'").split())
            spellings.setdefault(spelling, {}).setdefault(at, pair)
    commonest = sorted(spellings, key=lambda spelling: -len(spellings[spelling]))[:MAX_SPELLINGS]
    merged: dict[str, Pairs] = {}
    stems: dict[str, str] = {}
    for spelling in commonest:
        column, stem = spellings[spelling], _stem(spelling)
        alike = process.extract(stem, stems, scorer=fuzz.ratio, score_cutoff=SAME_SPELLING)
        for other_stem, _, other in alike:
            same_figures = re.findall(r"\d+", stem) == re.findall(r"\d+", other_stem)
            is_restated = stem == other_stem and "(" not in spelling + other
            if same_figures and _may_merge(column, merged[other], is_restated):
                merged[other] = _joined(merged[other], column)
                break
        else:
            merged[spelling], stems[spelling] = column, stem
    return [merged[spelling] for spelling in spellings if spelling in merged]


def without_duplicates(columns: list[Pairs]) -> list[Pairs]:
    """Merges columns from summary tables and badges into the columns that they repeat."""
    kept: list[Pairs] = []
    for column in columns:
        is_secondary = all(p.origin in (Origin.BARE, Origin.ELSEWHERE) for p in column.values())
        at = next(
            (n for n, own in enumerate(kept) if is_secondary and _duplicates(column, own)), None
        )
        if at is None:
            kept.append(column)
        else:
            kept[at] = column | kept[at]
    return kept


def _duplicates(column: Pairs, other: Pairs) -> bool:
    shared = column.keys() & other.keys()
    texts = set()
    for at in shared:
        if column[at].origin == other[at].origin or column[at].text != other[at].text:
            return False
        texts.add(column[at].text)
    return len(texts) >= MIN_DUPLICATE_VALUES


def _may_merge(a: Pairs, b: Pairs, is_restated: bool) -> bool:
    """Whether two columns can be one: no item has different values, unless one is a summary's."""
    return all(
        a[at].text == b[at].text or (is_restated and _is_summary(a[at]) != _is_summary(b[at]))
        for at in a.keys() & b.keys()
    ) and not any(a[at].origin == b[at].origin == Origin.ROW for at in a.keys() & b.keys())


def _is_summary(pair: Pair) -> bool:
    return pair.origin in (Origin.ELSEWHERE, Origin.BARE)


def _joined(column: Pairs, other: Pairs) -> Pairs:
    own = {at: pair for at, pair in column.items() if at not in other or not _is_summary(pair)}
    return other | own


def _stem(label: str) -> str:
    bare = QUALIFIER.sub("", label)
    words = WORD.findall(SYNONYMS.get(bare, bare))
    return " ".join(ENDING.sub("", word) for word in words if word not in FILLER_WORDS) or label
