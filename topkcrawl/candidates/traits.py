"""What each line of a page is like, as arrays that every candidate's features draw on."""

import re
from collections import Counter
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from topkcrawl.candidates.clusters import class_key
from topkcrawl.candidates.leads import Lead
from topkcrawl.candidates.wording import WORDING, Wording, is_priced
from topkcrawl.forest import Features, Floats, Ints
from topkcrawl.page import vocabulary
from topkcrawl.page.model import BOLD, Page, Region
from topkcrawl.title import Title

LABELLED = re.compile(r"[^:.]{2,30}: ?\S")
FINGERPRINT_SLOTS = 96
AMOUNTS = (
    "prose", "images", "links", "bullets", "cells", "labels", "prices", "headings", "text", "area",
)  # fmt: skip
OF_HEADINGS = (
    "closing", "method", "bonus", "part", "award", "question", "concept_plural", "title_share",
    "has_number", "has_count",
)  # fmt: skip
HEADING_COLUMNS = [WORDING.index(name) for name in OF_HEADINGS]
LEVELS = np.arange(1, 7)


def is_advice(title: Title) -> bool:
    """Tips, reasons and facts are statements; the items of other concepts have names."""
    return bool(vocabulary.pattern("advice").search((title.concept or "").lower()))


class Traits:
    def __init__(self, page: Page, leads: list[Lead], title: Title, counts: set[int]) -> None:
        self.page = page
        self.leads = leads
        self.wording = Wording(page, leads, title, counts)
        self.is_advice = is_advice(title)
        lines = page.lines
        values: list[float] = []
        kinds_seen: dict[object, int] = {}
        for lead in leads:
            line = lead.line
            text, block, node = line.text, line.block, line.lead
            values += (
                len(text), block.heading, node.size, node.weight >= BOLD, node.link is not None,
                node.link is not None and node.link[:1] == "#", not node.visible, line.region,
                block.depth, block.tag == "li", block.tag == "td",
                ":" in text and LABELLED.match(text) is not None, is_priced(text[:60]),
                kinds_seen.setdefault((node.path, class_key(block)), len(kinds_seen)),
                block.path * 4 + lead.emphasis,
            )  # fmt: skip
        columns = np.fromiter(values, float, len(values)).reshape(len(lines), -1).T.copy()
        length, level, size, bold, link, anchor, hidden, region, depth = columns[:9]
        bullets, cells, labels, prices, markup, kinds = columns[9:]
        self.regions, self.markup = region.astype(int), markup.astype(int)
        self.level, self.depth, self.size = level, depth, size
        text_length = length * (self.regions == 0)
        prose = text_length * (1 - link)
        weights = prose * (level == 0) + 1e-9
        body_size = (size * weights).sum() / weights.sum()
        self.headline = self._find_headline(title)
        self.line: Features = {
            "length": np.log1p(length), "level": np.where(level > 0, level, 8),
            "size": size / max(body_size, 1), "bold": bold, "link": link, "anchor": anchor,
            "hidden": hidden, "list_item": bullets, "cell": cells, "labelled": labels,
            "after_headline": (np.arange(len(lines)) > self.headline).astype(float),
            **{flag.name.lower(): (self.regions & flag.value > 0) * 1.0 for flag in Region},
        }  # fmt: skip
        self.line_table = np.array(list(self.line.values()))
        images = np.bincount([index for index, _ in page.images], minlength=len(lines) + 1)
        amounts = (
            prose, images[1:], link, bullets, cells, labels, prices, level > 0, text_length,
            length * size**2,
        )  # fmt: skip
        # Running totals: the amount in lines[a:b] is total[b] - total[a].
        self.totals = np.zeros((len(AMOUNTS), len(lines) + 1))
        np.cumsum(amounts, axis=1, out=self.totals[:, 1:])
        self.total = dict(zip(AMOUNTS, self.totals, strict=True))
        self.levels_total = np.cumsum(np.append(0, level)[:, None] == LEVELS, axis=0)
        self.fingerprint_total = self._fingerprints(kinds.astype(np.int64))
        # For each level, the latest heading of that level or a higher one.
        outranking = (level > 0) & (level <= LEVELS[:, None])
        latest = np.where(outranking, np.arange(len(lines)), -1)
        self._latest_heading = np.maximum.accumulate(latest, axis=1)

    def _find_headline(self, title: Title) -> int:
        opening = title.text[:25].lower()
        is_high = (self.level > 0) & (self.level < 3)
        headings = [self.page.lines[index] for index in np.flatnonzero(is_high).tolist()]
        named = (line for line in headings if line.text.lower().startswith(opening))
        first = (line for line in headings if line.block.heading == 1)
        line = next(named, None) or next(first, None)
        return line.index if line else -1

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
