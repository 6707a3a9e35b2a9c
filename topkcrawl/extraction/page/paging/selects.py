"""Reads a <select> that turns a list's pages."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlencode, urlsplit

from lxml.etree import _Element

from topkcrawl.extraction.page.paging import controls, urls, words
from topkcrawl.extraction.page.paging.ranges import are_pages, ranges_in

PAGE_NAME = re.compile(r"(?<!per)(?<!per[-_ ])(?:pag(?:e(?![-_ ]?size)|in)|seite)", re.IGNORECASE)
ADDRESS = re.compile(r"[/?]|\.\w{3,5}$")


def select_steps(
    select: _Element, box: _Element, url: str, turn: int
) -> Iterator[tuple[int, _Element, str | None]]:
    """Each way in which it leads from `url`: the option, and a reference where one can be told.

    `turn` is above 1 after a browser has chosen options, which the markup does not show.
    """
    options = list(select.iter("option"))
    pages = [option for option in options if any(map(str.isdecimal, _label(option)))]
    # One more may say "Go to page", and one "All".
    if len(pages) < max(2, len(options) - 2):
        return
    is_named = _is_named(select, box, pages)
    labels = list(map(_label, pages))
    has_ranges = are_pages(ranges_in(" | ".join(labels))) and (is_named or pages == options)
    if not (has_ranges or (is_named and _count_from_one(labels))):
        return
    chosen = next((option for option in options if option.get("selected") is not None), options[0])
    if turn > 1:
        at = turn - 1
    elif chosen in pages and chosen.get("selected") is not None:
        at = pages.index(chosen)
    elif chosen is options[0]:
        at = (urls.named_page(url) or 1) - 1
    else:
        return
    for step in (1, -1):
        if 0 <= at + step < len(pages):
            yield step, pages[at + step], _reference(select, box, pages[at + step], url)


def _label(option: _Element) -> str:
    return controls.text_of(option).lower()


def _is_named(select: _Element, box: _Element, pages: list[_Element]) -> bool:
    """Bare numbers may as well be a quantity or a rating."""
    return bool(
        PAGE_NAME.search(f"{select.get('name', '')} {controls.names_of(select)}")
        or controls.PAGER_NAME.search(controls.names_of(box))
        or words.PAGE.search(_label(pages[0]))
        or words.PAGE.match(controls.text_of(box).lower())
        or urls.named_page(pages[1].get("value", ""))
    )


def _count_from_one(labels: list[str]) -> bool:
    firsts = (re.findall(r"\d+", label)[0] for label in labels)
    return all(first == str(number) for number, first in enumerate(firsts, 1))


def _reference(select: _Element, box: _Element, option: _Element, url: str) -> str | None:
    value, name = option.get("value", _label(option)), select.get("name")
    if ADDRESS.search(option.get("value", "")):
        return value
    form = box if box.tag == "form" else next(box.iterancestors("form"), None)
    if not name or form is None or form.get("method", "get").lower() != "get":
        return None
    hidden = (field for field in form.iter("input") if field.get("type") == "hidden")
    fields = {field.get("name", ""): field.get("value", "") for field in hidden}
    # The address holds what the form's other fields were set to.
    query = dict(parse_qsl(urlsplit(url).query)) | fields | {name: value}
    query.pop("", None)
    return f"{re.split('[?#]', form.get('action', ''))[0]}?{urlencode(query)}"
