"""Reads from a page's markup whether it is one of several, and which way the others lie."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import urldefrag, urljoin, urlsplit

from lxml.etree import _Element

from topkcrawl.extraction.page.document import Document, read_document
from topkcrawl.extraction.page.paging import controls, urls, words
from topkcrawl.extraction.page.paging.controls import Control
from topkcrawl.extraction.page.paging.ranges import are_pages, ranges_in
from topkcrawl.extraction.page.paging.search import ARROWS, NAMES, classes_of, find_controls
from topkcrawl.extraction.page.paging.selects import select_steps
from topkcrawl.items import Source
from topkcrawl.text import word_key
from topkcrawl.urls import list_id

FAR_HEADINGS = 5
MAX_TURNED_NUMBER = 999  # tabs with larger numbers are years
MIN_SHARE_OF_RANGES = 0.9  # of the ranks that tabs name, for all the tabs to be in the page already


@dataclass(frozen=True)
class Neighbour:
    url: str | None  # None where only a script leads there
    # False for a bare "Next", which leads to another article as often as to another page.
    is_sure: bool
    control: Control | None = field(default=None, compare=False)  # what to press, without a URL


@dataclass(frozen=True)
class Paging:
    next: Neighbour | None = None
    previous: Neighbour | None = None
    load_more: Control | None = None
    scrolls_on: bool = False  # the markup speaks of endless scroll


def read_paging(html: str, url: str) -> Paging:
    return Pager(read_document(html, url)).read()


def is_partly_read(source: Source, pager: "Pager", items: Sequence[_Element]) -> bool:
    """Whether the list has pages, before or after, that the source does not hold.

    `pager` is its first page's. A button that stands far from the items doesn't count.
    """
    if source.has_unread_rest:
        return True
    pages = [source, *source.continuations]
    first = pager.read(items if len(pages) == 1 else ())
    last = read_paging(pages[-1].html, pages[-1].url) if len(pages) > 1 else first
    read = {list_id(page.url) for page in pages}
    for end in filter(None, (first.previous, last.next)):
        was_pressed = source.is_turned and (end is last.next or len(pages) == 1)
        if end.is_sure and not (list_id(end.url) in read if end.url else was_pressed):
            return True
    # A browser has tried the scrolling, and next links are what scrolling would have loaded.
    return bool(last.load_more) or (last.scrolls_on and not source.rendered and len(pages) == 1)


def _reach(items: Sequence[_Element]) -> range:
    """Where a list's own buttons may stand: in its last item, or under one more heading."""
    if not items:
        return range(sys.maxsize)
    first, last = controls.headings_before(items[0]), controls.headings_before(items[-1])
    return range(last, last + (last - first) // max(len(items) - 1, 1) + 2)


class Pager:
    def __init__(self, document: Document) -> None:
        root, url = document.root, document.url
        self.url, self.title = url, document.title
        self.reach, self.size, self.turn = _reach(()), 0, 1
        # A saved page knows its address from its markup alone.
        stated = [_join(url, address) for address in _stated_addresses(root)]
        elsewhere = [a for a in stated if a and urlsplit(a).netloc != urlsplit(url).netloc]
        self.addresses = [*filter(None, [url]), *elsewhere[:1]] or [url]
        base = root.find("head/base[@href]")
        href = "" if base is None else base.get("href", "")
        self.base = _join(self.addresses[0], href) or url
        self.controls, self.endless = find_controls(root)
        self.selects = document.selects

    def read(self, items: Sequence[_Element] = (), turn: int = 1) -> Paging:
        """`turn` is the number of the page that a browser has reached by pressing controls."""
        self.reach, self.size, self.turn = _reach(items), len(items), turn
        found: dict[int, list[Neighbour]] = {1: [], -1: []}
        for step, neighbour in (
            *self._steps(),
            *self._numbers(),
            *self._ranges(),
            *self._selects(),
        ):
            found[step].append(neighbour)
        ahead, back = (
            max(found[step], key=lambda n: (n.is_sure, bool(n.url)), default=None)
            for step in (1, -1)
        )
        return Paging(ahead, back or self._unlinked_start(), self._load_more(), self._scrolls_on())

    def _steps(self) -> Iterator[tuple[int, Neighbour]]:
        for control, label in self.controls:
            plain = word_key(label)
            names = f"{control.get('rel', '')} {classes_of(control, label)}".lower()
            is_more = bool(words.MORE.fullmatch(plain) or words.REVEAL.fullmatch(plain))
            for step in (1, -1):
                worded = words.STEPS[step].fullmatch(plain)
                is_marked = (
                    worded
                    or NAMES[step].search(names)
                    or (label and label in ARROWS[step])
                    or words.DIRECTIONS[step].match(label.lower())
                )
                if not (is_marked or (is_more and step == 1)) or not self._is_ours(control):
                    continue
                names_unit = bool(worded and worded.lastindex)
                names_unit |= is_more and control.get("rel") == "next"
                if (target := self._target(control)) is None:
                    at, total = _counter(control)
                    is_paged = controls.is_in_pager(control) or (
                        (names_unit or total) and controls.follows_rows(control)
                    )
                    is_at_end = step == 1 and 0 < at == total
                    if is_marked and is_paged and not is_at_end and self._is_near(control):
                        yield step, _to_press(control, label)
                elif (said := self._page_step(target)) == step:
                    # A bare "Back" from /lists/7 to /lists is no step, but the way to an index.
                    is_sure = step == 1 or names_unit or urls.named_page(self.url) is not None
                    yield step, Neighbour(target, is_sure or controls.is_in_pager(control))
                elif is_marked and not said and not words.OTHER.match(plain.partition(" ")[2]):
                    at, total = _counter(control)
                    if at == 1 and step == -1:
                        continue  # it wraps around to the last slide
                    is_paged = urls.named_page(target) is not None or any(
                        urls.is_same_path(address, target) for address in self.addresses
                    )
                    is_sure = names_unit or 0 < at < total or (is_paged and step == 1)
                    yield step, Neighbour(target, is_sure and self._is_lists(control))

    def _numbers(self) -> Iterator[tuple[int, Neighbour]]:
        """The numbers beside the current one in "1 2 3 4"."""
        pagers: dict[str, dict[int, tuple[_Element, str]]] = {}
        for control, label in self.controls:
            if (number := words.NUMBER.fullmatch(word_key(label))) and self._is_ours(control):
                pagers.setdefault(controls.text_around(control), {})[int(number[1])] = (
                    control,
                    label,
                )
        for text, pager in pagers.items():
            shown = map(int, re.findall(r"\b\d{1,4}\b", text))
            unlinked = [n for n in shown if n not in pager and {n - 1, n + 1} & set(pager)]
            current = self._current(pager, unlinked)
            for step in (1, -1):
                if current + step not in pager or current + step < 1:
                    continue
                control, label = pager[current + step]
                target = self._target(control)
                is_named = controls.is_in_pager(control) and self._is_near(control)
                if not target:
                    is_bare = not any(map(str.isalpha, words.LABELS.sub("", text.lower())))
                    is_paged = is_bare and controls.follows_rows(control) and self._is_near(control)
                    if (is_named or is_paged) and current <= MAX_TURNED_NUMBER:
                        yield step, _to_press(control, label)
                elif is_named or (self._page_step(target) == step and not self._is_far(control)):
                    yield step, Neighbour(target, True)

    def _ranges(self) -> Iterator[tuple[int, Neighbour]]:
        """As `_numbers`, for "1-50 | 51-100"."""
        boxes: dict[str, dict[tuple[int, int], tuple[_Element, str]]] = {}
        for control, label in self.controls:
            if (own := ranges_in(label)) and self._is_ours(control):
                boxes.setdefault(controls.text_around(control), {})[own[0]] = control, label
        for text, box in boxes.items():
            if not are_pages(ranges := ranges_in(text)):
                continue
            pager = {number: box[r] for number, r in enumerate(ranges, 1) if r in box}
            current = self._current(pager, [n for n, r in enumerate(ranges, 1) if r not in box])
            has_all_rows = self.size >= MIN_SHARE_OF_RANGES * max(map(max, ranges))
            for step in (1, -1):
                if current + step not in pager:
                    continue
                if target := self._target(pager[current + step][0]):
                    yield step, Neighbour(target, True)
                elif not has_all_rows:
                    yield step, _to_press(*pager[current + step])

    def _current(self, pager: dict[int, tuple[_Element, str]], unlinked: list[int]) -> int:
        """The number of this page: the marked one, the one with no link, or that of its address."""
        if marked := [n for n, (control, _) in pager.items() if controls.is_current(control)]:
            return marked[0]
        targets = {number: self._target(control) for number, (control, _) in pager.items()}
        if not any(targets.values()):
            return self.turn if self.turn > 1 else min(unlinked, default=1)
        here = urls.position(self.addresses[0])
        own = [n for n, url in targets.items() if not url or urls.position(url) == here is not None]
        return min([*unlinked, *own], default=urls.named_page(self.addresses[0]) or 1)

    def _selects(self) -> Iterator[tuple[int, Neighbour]]:
        for select, box in self.selects:
            for step, option, reference in select_steps(select, box, self.addresses[0], self.turn):
                if self._is_ours(box) and self._is_lists(box):
                    url = reference and _join(self.base, reference)
                    yield step, Neighbour(url, True, Control.of(option, controls.text_of(option)))

    def _unlinked_start(self) -> Neighbour | None:
        """A later page with no link back may still say what it is, in its address or title."""
        mark = words.PAGE_MARK.search(self.title.lower())
        number = urls.named_page(self.url) or (int(mark[1]) if mark and mark[1] else 0)
        first = urls.without_page(self.url) if number else self.url
        if first == self.url:
            return Neighbour(None, True) if number > 1 else None
        return Neighbour(first, number > 1)

    def _load_more(self) -> Control | None:
        unfolding = []
        for control, label in self.controls:
            plain = word_key(label)
            is_sure = words.MORE.fullmatch(plain)
            if not (is_sure or words.REVEAL.fullmatch(plain)) or words.OTHER.search(plain):
                continue
            if self._target(control) or not self._is_ours(control):
                continue
            if is_sure and self._is_near(control):
                return Control.of(control, label)
            if not is_sure and control.get("aria-expanded") is None:
                unfolding.append((control, label))
        # One on each item unfolds that item.
        labels = [label for _, label in unfolding]
        for control, label in unfolding[-5:]:
            is_single = labels.count(label) == 1 and not controls.is_in_menu(control)
            if is_single and controls.follows_items(control) and self._is_near(control):
                return Control.of(control, label)
        return None

    def _scrolls_on(self) -> bool:
        return any(self._is_ours(element) and self._is_lists(element) for element in self.endless)

    def _is_ours(self, control: _Element) -> bool:
        if urls.COMMENTS.search(control.get("href", "")):
            return False
        return controls.is_usable(control) and not controls.is_elsewhere(control)

    def _is_lists(self, control: _Element) -> bool:
        return not controls.follows_other_matter(control)

    def _is_near(self, control: _Element) -> bool:
        return controls.headings_before(control) in self.reach and self._is_lists(control)

    def _is_far(self, control: _Element) -> bool:
        """A pager many sections below the list turns something else."""
        return controls.headings_before(control) - self.reach.stop >= FAR_HEADINGS

    def _target(self, control: _Element) -> str | None:
        href = control.get("href", "").strip()
        target = _join(self.base, href) if href[:1] not in "#" else None
        return None if target in self.addresses else target

    def _page_step(self, target: str) -> int:
        return next(filter(None, (urls.page_step(a, target) for a in self.addresses)), 0)


def _join(base: str, reference: str) -> str | None:
    try:
        url = urldefrag(urljoin(base, reference.strip())).url
        parts = urlsplit(url)
        return url if parts.scheme in ("", "file", "http", "https") and parts.port != 0 else None
    except ValueError:
        return None


def _stated_addresses(root: _Element) -> Iterator[str]:
    for element in root.iter("link", "meta"):
        if element.get("rel") == "canonical" or element.get("property") == "og:url":
            yield element.get("href") or element.get("content", "")


def _to_press(control: _Element, label: str) -> Neighbour:
    return Neighbour(None, True, Control.of(control, label))


def _counter(control: _Element) -> tuple[int, int]:
    """The "3 of 10" beside it, or zeros."""
    found = words.COUNTER.search(controls.text_around(control).lower())
    return (int(found[1]), int(found[2])) if found else (0, 0)
