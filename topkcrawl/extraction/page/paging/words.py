"""Patterns for pagers and "load more" buttons, from each language's paging.toml."""

from topkcrawl.extraction import languages
from topkcrawl.extraction.patterns import lazy_pattern


def _any(kind: str) -> str:
    return languages.regex(f"paging.{kind}")


_PAGE, _OF = _any("page"), _any("of")
_UNIT = rf"(?:{_PAGE}|\d+)"

# These match a whole label, as `word_key` gives it. A step's group is set where it names its unit.
STEPS = {
    step: lazy_pattern(
        rf"(?:{_any('go_to')} )?(?:{_any(kind)}( {_UNIT})?|({_UNIT} ){_any(kind)})(?: \d+)?"
        rf"|{_any(kind)}( \d+ ){_any('rows')}"
    )
    for step, kind in ((1, "next"), (-1, "previous"))
}
MORE = lazy_pattern(rf"{_any('more')}(?: \w+){{0,4}}")
REVEAL = lazy_pattern(rf"{_any('reveal')}(?: \w+){{0,3}}")
NUMBER = lazy_pattern(rf"(?:(?:go to )?{_PAGE} )?(\d{{1,4}})")
# "51-100", "Ranks 51 to 100", "51位-100位", and the "Top 50" that may stand before those.
RANGE = lazy_pattern(rf"(?:\w+ )?\d{{1,5}}\w? (?:{_any('to')} )?\d{{1,5}}\w?|top \d{{1,4}}")

# These are searched for in lower-case text.
DIRECTIONS = {
    step: lazy_pattern(rf"\W*{_any(kind)}\b[\w ]{{0,12}}:")
    for step, kind in ((1, "next"), (-1, "previous"))
}
LABELS = lazy_pattern(rf"\b(?:{_PAGE}|{_OF}|{_any('next')}|{_any('previous')})\b")
PAGE = lazy_pattern(rf"\b{_PAGE}\b")
OF = lazy_pattern(rf"/|\b{_OF}\b")
PAGE_COUNTER = lazy_pattern(rf"\b{_PAGE}\.? ?(\d{{1,4}}) ?(?:/|{_OF}) ?(\d{{1,4}})\b")
OTHER = lazy_pattern(rf"\b{_any('other')}\b")
COUNTER = lazy_pattern(rf"(?<![\d/.,])(\d{{1,3}}) ?(?:/|{_OF}) ?(\d{{1,3}})(?![\d/])")
PAGE_MARK = lazy_pattern(
    rf"\b{_PAGE}\.? ?(\d{{1,4}})(?: ?(?:/|{_OF}) ?\d+)?\b"
    rf"|\b(\d{{1,3}}) ?(?:/|{_OF}) ?\d{{1,3}}\b(?! \w)"
)


def without_page_mark(headline: str) -> str:
    return PAGE_MARK.sub("", headline.lower())
