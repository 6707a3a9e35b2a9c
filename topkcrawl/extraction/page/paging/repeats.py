"""Prepares the pages of one list to be read as one: what they all repeat is said once."""

from collections import Counter
from contextlib import suppress
from urllib.parse import urljoin

from lxml.etree import _Element

from topkcrawl.extraction.page.document import Document, read_document
from topkcrawl.extraction.page.headlines import read_headlines
from topkcrawl.extraction.page.model import Region
from topkcrawl.extraction.page.paging import controls, words
from topkcrawl.extraction.page.regions import TAG_REGIONS, region_of_names
from topkcrawl.extraction.page.style import HEADINGS
from topkcrawl.items import Source
from topkcrawl.text import word_key

# Shorter text may be an item's own label or value, which is the same on every slide.
MIN_REPEATED_CHARS = 60
AROUND_CONTENT = Region.NAVIGATION | Region.ASIDE | Region.COMMENTS
BLOCKS = {
    "div", "section", "article", "header", "footer", "nav", "aside", "form", "ul", "ol", "li", "p",
    "table", "tr", *HEADINGS,
}  # fmt: skip
ADDRESSES = ("href", "src", "srcset")
Key = tuple[str, str]


def joined_documents(source: Source) -> list[Document]:
    """Parsed afresh, since joining the pages changes them."""
    documents = [read_document(part.html, part.url) for part in (source, *source.continuations)]
    for later in documents[1:]:
        _make_absolute(later.root, later.base)
    _drop_repeats([document.root for document in documents], read_headlines(source.html).title)
    return documents


def _drop_repeats(roots: list[_Element], title: str) -> None:
    """Later pages lose what an earlier one said; the first loses only its menus and sidebars."""
    _demote_slide_names(roots, title)
    keys = [{block: _key(block) for block in root.iter(*BLOCKS)} for root in roots]
    counts = [Counter(page.values()) for page in keys]
    earlier: Counter[Key] = Counter()
    for number, (page, own) in enumerate(zip(keys, counts, strict=True)):
        others = earlier if number else counts[1]
        # "Pros" repeats under each slide's name; a repeated heading beside the names is no item.
        new_tags = {tag for tag, _ in own.keys() - others.keys()}
        level = min(new_tags & HEADINGS.keys() - {"h1"}, default="h1")
        for block, key in page.items():
            is_repeated = bool(key[1]) and key in others
            if _is_pager(block, key[1]) or (is_repeated and _is_around_content(block)):
                _empty(block)
            elif number and is_repeated and not _is_in_item(block):
                is_heading = block.tag in HEADINGS and block.tag <= level
                is_long = len(key[1]) >= MIN_REPEATED_CHARS and own[key] <= 2
                if block.tag in ("h1", "header") or is_heading or is_long:
                    _empty(block)
        earlier.update(own)


def _make_absolute(root: _Element, base: str) -> None:
    for element in root.iter("a", "img"):
        for name, value in element.items():
            if str(name).endswith((*ADDRESSES, "original")) and value.strip()[:1] not in "#":  # type: ignore[operator]
                with suppress(ValueError):
                    element.set(name, urljoin(base, str(value).strip()))


def _demote_slide_names(roots: list[_Element], title: str) -> None:
    """Where each page has an <h1> of its own, those name the items and not the list."""
    headings = [h1 for root in roots for h1 in root.findall(".//h1")[-1:]]
    openings = {tuple(_key(heading)[1].split()[:3]) for heading in headings}
    if len(openings) == len(roots) > 2:
        for heading in headings:
            heading.tag = "h2"
        # The list still needs a headline, or its first item would be taken for one.
        if roots[0].find(".//h1") is None and (body := roots[0].find("body")) is not None:
            body.insert(0, headline := body.makeelement("h1"))
            headline.text = title


def _key(block: _Element) -> Key:
    text = " ".join(" ".join(map(str, block.itertext())).split())
    if block.tag == "h1":
        text = word_key(words.without_page_mark(text))
    return block.tag, text


def _is_in_item(block: _Element) -> bool:
    """Two rows or cards may well agree in a cell, and each page's table needs its header."""
    is_header = block.tag == "tr" and block.find("td") is None
    return is_header or any(outer.tag in ("li", "tr", "thead") for outer in block.iterancestors())


def _is_around_content(block: _Element) -> bool:
    region = TAG_REGIONS.get(block.tag, 0) | region_of_names(controls.names_of(block))
    return bool(region & AROUND_CONTENT) and block.find(".//h1") is None and not _is_in_item(block)


def _is_pager(block: _Element, text: str) -> bool:
    """Nothing but "Previous", "Next", page numbers and "3 of 10", some of it linked."""
    if len(text) > controls.MAX_PAGER_CHARS or block.tag in HEADINGS or _is_in_item(block):
        return False
    labels = [word_key(controls.text_of(link)) for link in block.iter("a")]
    rest = word_key(words.COUNTER.sub("", words.without_page_mark(text)))
    steps = [label for label in labels if any(s.fullmatch(label) for s in words.STEPS.values())]
    for label in steps:
        rest = rest.replace(label, "")
    is_paging = bool(steps) or (bool(labels) and controls.is_in_pager(block))
    return is_paging and not any(map(str.isalpha, rest))


def _empty(block: _Element) -> None:
    block.clear(keep_tail=True)  # type: ignore[call-arg]
