"""What each line of a page is like, as arrays that every candidate's features draw on."""

import re
from collections import Counter
from collections.abc import Iterable
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from topkcrawl.extraction.candidates.clusters import class_key
from topkcrawl.extraction.candidates.hints import class_hint
from topkcrawl.extraction.candidates.leads import Lead
from topkcrawl.extraction.candidates.wording import WORDING, Wording, is_dated, is_priced
from topkcrawl.extraction.models.forest import Features, Floats, Ints
from topkcrawl.extraction.page.model import BOLD, Line, Page, Region
from topkcrawl.items import Title

LABELLED = re.compile(r"[^:.]{2,30}: ?\S")
HOST = re.compile(r"(?:https?:)?//(?:www\.)?([^/?#]+)")
MIN_OWN_LINKS = 3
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
    opening = title.text[:25].lower()
    headings = [line for line in page.lines if 0 < line.block.heading < 3]
    named = (line for line in headings if line.text.lower().startswith(opening))
    first = (line for line in headings if line.block.heading == 1)
    line = next(named, None) or next(first, None)
    return line.index if line else -1


def _floats(values: Iterable[float]) -> Floats:
    return np.fromiter(values, float)


def _outbound(lines: list[Line]) -> Floats:
    """Which lines link to another site: a round-up's items do, and a site's own teasers don't."""
    hosts = [
        next((host[1] for _, node in line.pieces if (host := HOST.match(node.link or ""))), "")
        for line in lines
    ]
    # A saved page has lost its address, but links to its own host more than to any other.
    own = Counter(filter(None, hosts)).most_common(1)
    is_own = {"", *(host for host, count in own if count >= MIN_OWN_LINKS)}
    return _floats(host not in is_own for host in hosts)


class Traits:
    def __init__(self, page: Page, leads: list[Lead], title: Title, counts: set[int]) -> None:
        self.page = page
        self.leads = leads
        self.wording = Wording(page, leads, title, counts)
        self.is_advice = self.wording.is_advice
        lines = page.lines
        blocks, nodes = [line.block for line in lines], [line.lead for line in lines]
        length = _floats(len(line.text) for line in lines)
        level = self.level = _floats(block.heading for block in blocks)
        size = self.size = _floats(node.size for node in nodes)
        self.depth = _floats(block.depth for block in blocks)
        self.regions = np.array([line.region for line in lines])
        link = _floats(node.link is not None for node in nodes)
        bullets = _floats(block.tag == "li" for block in blocks)
        cells = _floats(block.tag == "td" for block in blocks)
        labels = _floats(":" in line.text and bool(LABELLED.match(line.text)) for line in lines)
        prices = _floats(is_priced(line.text[:60]) for line in lines)
        looks: dict[object, int] = {}
        markups = ((line.lead.path, class_key(line.block)) for line in lines)
        self.markup = np.array([looks.setdefault(markup, len(looks)) for markup in markups])
        kinds = np.array([lead.line.block.path * 4 + lead.emphasis for lead in leads])
        text_length = length * (self.regions == 0)
        prose = text_length * (1 - link)
        weights = prose * (level == 0) + 1e-9
        body_size = (size * weights).sum() / weights.sum()
        self.headline = find_headline(page, title)
        self.line: Features = {
            "length": np.log1p(length), "level": np.where(level > 0, level, 8),
            "size": size / max(body_size, 1), "link": link,
            "bold": _floats(node.weight >= BOLD for node in nodes),
            "anchor": _floats((node.link or "")[:1] == "#" for node in nodes),
            "class_hint": _floats(map(class_hint, lines)),
            "hidden": _floats(not node.visible for node in nodes),
            "list_item": bullets, "cell": cells, "labelled": labels,
            "after_headline": (np.arange(len(lines)) > self.headline).astype(float),
            **{flag.name.lower(): (self.regions & flag.value > 0) * 1.0 for flag in Region},
        }  # fmt: skip
        self.line_table = np.array(list(self.line.values()))
        images = np.bincount([index for index, _ in page.images], minlength=len(lines) + 1)
        amounts = {
            "prose": prose, "images": images[1:], "links": link, "bullets": bullets,
            "outbound": _outbound(lines), "dates": _floats(is_dated(line.text) for line in lines),
            "labels": labels, "prices": prices, "headings": level > 0, "text": text_length,
            "area": length * size**2,
        }  # fmt: skip
        # Running totals: the amount in lines[a:b] is total[b] - total[a].
        self.totals = np.zeros((len(AMOUNTS), len(lines) + 1))
        np.cumsum([amounts[name] for name in AMOUNTS], axis=1, out=self.totals[:, 1:])
        self.total = dict(zip(AMOUNTS, self.totals, strict=True))
        self.levels_total = np.cumsum(np.append(0, level)[:, None] == LEVELS, axis=0)
        self.fingerprint_total = self._fingerprints(kinds.astype(np.int64))
        # For each level, the latest heading of that level or a higher one.
        outranking = (level > 0) & (level <= LEVELS[:, None])
        latest = np.where(outranking, np.arange(len(lines)), -1)
        self._latest_heading = np.maximum.accumulate(latest, axis=1)

    def _fingerprints(self, kinds: Ints) -> NDArray[np.int32]:
        """Counts of each kind of markup and of each repeated label, hashed into a few slots."""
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
