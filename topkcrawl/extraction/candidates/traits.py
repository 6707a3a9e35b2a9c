"""What each line of a page is like, as arrays that every candidate's features draw on."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topkcrawl.extraction.candidates.clusters import class_key
from topkcrawl.extraction.candidates.hints import class_hint
from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.candidates.wording import WORDING, Wording, is_advice, is_dated, is_priced
from topkcrawl.extraction.models.forest import Features, Floats, Ints
from topkcrawl.extraction.page.model import BOLD, Line, Page, Region
from topkcrawl.items import Title

LABELLED = re.compile(r"[^:.]{2,30}: ?\S")
HOST = re.compile(r"(?:https?:)?//(?:www\.)?([^/?#]+)")
MIN_OWN_LINKS = 3
LATE = 0.8
FINGERPRINT_SLOTS = 96
AMOUNTS = (
    "prose", "images", "links", "bullets", "outbound", "dates", "labels", "prices", "headings",
    "text", "area",
)  # fmt: skip
OF_HEADINGS = (
    "closing", "method", "award", "question", "concept_plural", "title_share", "has_number",
    "has_count", "item_words",
)  # fmt: skip
HEADING_COLUMNS = [WORDING.index(name) for name in OF_HEADINGS]
LEVELS = np.arange(1, 7)


def find_headline(page: Page, title: Title) -> int:
    """The index of its line, or -1."""
    opening, lines = title.text[:25].lower(), page.lines
    headings = [line for line in lines if 0 < line.block.heading < 3]
    named = (line for line in headings if line.text.lower().startswith(opening))
    # Some sites keep their <h1> for the footer.
    first = (x for x in headings if x.block.heading == 1 and x.index < LATE * len(lines))
    short = (line for line in lines if len(line.text) < len(title.text) + 10 and not line.region)
    unmarked = (line for line in short if opening and opening in line.text.lower())
    line = next(named, None) or next(first, None) or next(unmarked, None)
    return line.index if line else -1


def _floats(values: Iterable[float]) -> Floats:
    return np.fromiter(values, float)


def _outbound(lines: list[Line]) -> Floats:
    """Which lines link to another site: a round-up's items do, and a site's own teasers don't."""
    hosts = list(map(_linked_host, lines))
    # A saved page has lost its address, but links to its own host more than to any other.
    own = Counter(filter(None, hosts)).most_common(1)
    is_own = {"", *(host for host, count in own if count >= MIN_OWN_LINKS)}
    return _floats(host not in is_own for host in hosts)


def _linked_host(line: Line) -> str:
    for _, node in line.pieces:
        if node.link and (host := HOST.match(node.link)):
            return host[1]
    return ""


def _running_totals(amounts: ArrayLike) -> Floats:
    """The amount in lines[a:b] is totals[b] - totals[a]."""
    totals = np.cumsum(amounts, axis=-1, dtype=float)
    return np.concatenate([np.zeros_like(totals[..., :1]), totals], axis=-1)


class Traits:
    """Each array is built when it is first asked for, since an easy page needs few of them."""

    def __init__(self, page: Page, leads: list[Lead], title: Title, counts: set[int]) -> None:
        self.page, self.leads, self._title, self._counts = page, leads, title, counts
        self.is_advice = is_advice(title)
        self.headline = find_headline(page, title)
        lines = page.lines
        self.level = _floats(line.block.heading for line in lines)
        self._length = _floats(len(line.text) for line in lines)
        self._link = _floats(line.lead.link is not None for line in lines)
        self._regions = np.array([line.region for line in lines])
        self._prose = self._length * (self._regions == 0) * (1 - self._link)
        self.prose_total = _running_totals(self._prose)

    def share_of_article(self, leads: list[Lead]) -> float:
        """The share of the page's prose that lies from the first of these leads to the last."""
        prose = self.prose_total
        return float((prose[leads[-1].line.index] - prose[leads[0].line.index]) / max(prose[-1], 1))

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.page, self.leads, self._title, self._counts)

    @cached_property
    def size(self) -> Floats:
        return _floats(line.lead.size for line in self.page.lines)

    @cached_property
    def depth(self) -> Floats:
        return _floats(line.block.depth for line in self.page.lines)

    @cached_property
    def markup(self) -> Ints:
        """A number for each line, the same for lines with the same tags and classes."""
        looks: dict[object, int] = {}
        markups = ((line.lead.path, class_key(line.block)) for line in self.page.lines)
        return np.array([looks.setdefault(markup, len(looks)) for markup in markups])

    @cached_property
    def line(self) -> Features:
        lines, level = self.page.lines, self.level
        weights = self._prose * (level == 0) + 1e-9
        body_size = (self.size * weights).sum() / weights.sum()
        return {
            "length": np.log1p(self._length),
            "level": np.where(level > 0, level, 8),
            "size": self.size / max(body_size, 1),
            "link": self._link,
            "bold": _floats(line.lead.weight >= BOLD for line in lines),
            "anchor": _floats((line.lead.link or "")[:1] == "#" for line in lines),
            "class_hint": _floats(map(class_hint, lines)),
            "hidden": _floats(not line.lead.visible for line in lines),
            "list_item": _floats(line.block.tag == "li" for line in lines),
            "cell": _floats(line.block.tag == "td" for line in lines),
            "labelled": _floats(":" in x.text and bool(LABELLED.match(x.text)) for x in lines),
            "after_headline": (np.arange(len(lines)) > self.headline).astype(float),
            **{flag.name.lower(): (self._regions & flag.value > 0) * 1.0 for flag in Region},
        }

    @cached_property
    def line_table(self) -> Floats:
        return np.array(list(self.line.values()))

    @cached_property
    def totals(self) -> Floats:
        """The running totals of AMOUNTS."""
        lines = self.page.lines
        images = np.bincount([index for index, _ in self.page.images], minlength=len(lines) + 1)
        amounts = {
            "prose": self._prose,
            "images": images[1:],
            "links": self._link,
            "bullets": self.line["list_item"],
            "outbound": _outbound(lines),
            "dates": _floats(is_dated(line.text) for line in lines),
            "labels": self.line["labelled"],
            "prices": _floats(is_priced(line.text[:60]) for line in lines),
            "headings": self.level > 0,
            "text": self._length * (self._regions == 0),
            "area": self._length * self.size**2,
        }
        return _running_totals([amounts[name] for name in AMOUNTS])

    @cached_property
    def total(self) -> Features:
        return dict(zip(AMOUNTS, self.totals, strict=True))

    @cached_property
    def levels_total(self) -> Ints:
        return np.cumsum(np.append(0, self.level)[:, None] == LEVELS, axis=0)

    @cached_property
    def fingerprint_total(self) -> NDArray[np.int32]:
        """Counts of each kind of markup and of each repeated label, hashed into a few slots."""
        kinds = np.array([x.line.block.path * 4 + x.emphasis for x in self.leads], np.int64)
        half = FINGERPRINT_SLOTS // 2
        slots = np.zeros((len(kinds) + 1, FINGERPRINT_SLOTS), dtype=np.int32)
        slots[np.arange(1, len(kinds) + 1), (kinds * 2654435761 >> 8) % half] = 1
        labels = [text[:30].partition(":")[0] for text in self.wording.texts]
        repeated = {
            label: -1 - crc32(label.encode()) % half
            for label, count in Counter(labels).items()
            if count > 2
        }
        labelled = [index for index, label in enumerate(labels, 1) if label in repeated]
        slots[labelled, [repeated[label] for label in labels if label in repeated]] = 1
        slots[[index for index, _ in self.page.images], 0] = 1
        return slots.cumsum(axis=0, dtype=np.int32)

    @cached_property
    def _latest_heading(self) -> Ints:
        """For each level and line, the latest heading of that level or a higher one."""
        outranking = (self.level > 0) & (self.level <= LEVELS[:, None])
        return np.maximum.accumulate(np.where(outranking, np.arange(len(self.level)), -1), axis=1)

    def headings_above(self, index: Ints, level: Floats) -> Features:
        """The wording of the nearest heading that outranks each of these lines."""
        higher = np.minimum(level, 7).astype(int) - 2
        nearest = np.where(higher < 0, -1, self._latest_heading[higher, index])
        has_one = nearest >= 0
        rows = self.wording.rows([self.leads[at] for at in nearest[has_one].tolist()])
        columns = np.zeros((len(OF_HEADINGS), len(index)))
        columns[:, has_one] = self.wording.table[:, HEADING_COLUMNS][rows].T
        found = dict(zip(OF_HEADINGS, columns, strict=True))
        return found | {"is_headline": 1.0 * (nearest == self.headline)}
