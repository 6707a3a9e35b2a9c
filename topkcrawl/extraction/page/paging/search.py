"""Finds, among a page's hundreds of links and buttons, the few that may turn or lengthen it."""

import re
from functools import lru_cache

from lxml import etree
from lxml.etree import _Element

from topkcrawl.extraction.page.paging import words
from topkcrawl.extraction.page.paging.controls import text_of
from topkcrawl.extraction.patterns import lazy_pattern
from topkcrawl.text import word_key

ARROWS = {1: "›»→>❯▶►⟩", -1: "‹«←<❮◀◄⟨"}
NAMES = {1: re.compile(r"(?<![a-z])next"), -1: re.compile(r"(?<![a-z])prev(?!iew|ent)")}
ENDLESS = re.compile(r"(?:infinite|endless)[-_]?(?:scroll|load)", re.IGNORECASE)
CONTAINERS = ("div", "ol", "ul", "table", "tbody", "section")
WORDED = lazy_pattern(
    "|".join(
        p.pattern
        for p in (*words.STEPS.values(), words.MORE, words.REVEAL, words.NUMBER, words.RANGE)
    )
)
DIRECTED = lazy_pattern("|".join(pattern.pattern for pattern in words.DIRECTIONS.values()))


def find_controls(root: _Element) -> tuple[list[tuple[_Element, str]], list[_Element]]:
    """The controls with their labels, and the elements whose markup speaks of endless scroll."""
    controls, endless = [], []
    for element in root.iter(etree.Element):
        tag = element.tag
        if tag != "a" and tag != "button":
            if not (names := element.keys()):
                continue
            classes = element.get("class", "")
            own = element.get("id", "") if "id" in names else ""
            if tag in CONTAINERS and _is_endless(f"{classes} {own} {' '.join(map(str, names))}"):
                endless.append(element)
            if not (
                "onclick" in names
                or "data-page" in names
                or "load-more" in classes
                or own == "load-more"
                or ("role" in names and element.get("role") in ("button", "tab"))
                or (tag == "link" and "rel" in names)
                or (tag == "input" and element.get("type") in ("button", "submit"))
            ):
                continue
        label = _label(element)
        if _is_telling(label) or _names_step(element.get("rel"), classes_of(element, label)):
            controls.append((element, label))
    return controls, endless


def classes_of(control: _Element, label: str) -> str:
    """A control with no words is known by the class of its icon too."""
    icon = control[0].get("class", "") if not label and len(control) else ""
    return f"{control.get('class', '')} {icon}"


def _label(control: _Element) -> str:
    text = text_of(control)
    if any(map(str.isalnum, text)):
        return text
    image = next(control.iterdescendants("img"), None) if len(control) else None
    described = control.get("aria-label") or control.get("title") or control.get("value")
    is_link = control.tag == "link"  # whose title is that of its target
    label = "" if is_link else described
    return label or text or (image.get("alt", "") if image is not None else "")


@lru_cache(maxsize=4096)
def _is_telling(label: str) -> bool:
    is_arrow = bool(label) and (label in ARROWS[1] or label in ARROWS[-1])
    is_directed = ":" in label and DIRECTED.match(label.lower())
    return is_arrow or bool(is_directed or WORDED.fullmatch(word_key(label)))


@lru_cache(maxsize=1024)
def _names_step(rel: str | None, classes: str) -> bool:
    names = f"{rel} {classes}".lower()
    return bool(NAMES[1].search(names) or NAMES[-1].search(names))


@lru_cache(maxsize=1024)
def _is_endless(names: str) -> bool:
    names = names.lower()
    return ("infinite" in names or "endless" in names) and bool(ENDLESS.search(names))
