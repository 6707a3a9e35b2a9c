"""What each line of a page is like, as arrays that every candidate's features draw on."""

import re
from collections import Counter
from zlib import crc32

import numpy as np

from topkcrawl.candidates.clusters import class_key
from topkcrawl.candidates.leads import LINK, STRONG, Lead
from topkcrawl.forest import Features, Floats, Ints
from topkcrawl.page import vocabulary
from topkcrawl.page.declared import declared_lists
from topkcrawl.page.model import BOLD, Page, Region
from topkcrawl.title import Title

WORD = re.compile(r"\w+")
SEPARATOR = re.compile(r": | [-–—|] |—")
LABELLED = re.compile(r"[^:.]{2,30}: ?\S")
PRICE = re.compile(r"[$€£₹]\s?\d|\d\s?[€₽]")
DATE = re.compile(
    r"\d[./-]\d\d?[./-]\d|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d"
)
QUESTION_WORDS = frozenset(
    [
        "what",
        "how",
        "why",
        "which",
        "who",
        "when",
        "where",
        "is",
        "are",
        "do",
        "does",
        "can",
        "should",
    ]
)
FINGERPRINT_SLOTS = 96
KEY_WORDS = 3
WORDING = (
    "words", "question", "asks", "colon", "stop", "closing", "method", "bonus", "part", "award",
    "action", "capitals", "lower", "digits", "separator", "concept", "concept_plural",
    "title_share", "repeats", "echoes", "linked_echo", "recurs", "rest", "emphasis", "quoted",
    "has_number", "has_count", "addresses", "gerund", "award_only", "common_words", "praise",
    "in_table", "in_data",
    "in_picture", "in_address", "shouts", "priced", "dated", "says_title",
)  # fmt: skip
OF_HEADINGS = (
    "closing", "method", "bonus", "part", "award", "question", "concept_plural", "title_share",
    "has_number", "has_count",
)  # fmt: skip


def key_of(text: str) -> tuple[str, ...]:
    """The first words of a text: enough to know an item again in a contents list or a table."""
    return tuple(WORD.findall(SEPARATOR.split(text[:60].lower(), maxsplit=1)[0])[:KEY_WORDS])


def is_advice(title: Title) -> bool:
    """Tips, reasons and facts are statements; the items of other concepts have names."""
    return bool(vocabulary.pattern("advice").search((title.concept or "").lower()))


class Traits:
    def __init__(self, page: Page, leads: list[Lead], title: Title, counts: set[int]) -> None:
        self.page = page
        self.leads = leads
        lines = page.lines
        rows = [
            (
                len(line.text), line.block.heading, line.lead.size, line.lead.weight >= BOLD,
                line.lead.link is not None, (line.lead.link or " ")[0] == "#",
                not line.lead.visible, line.region, line.block.depth, line.block.tag == "li",
                line.block.tag == "td", LABELLED.match(line.text) is not None,
                PRICE.search(line.text, 0, 60) is not None,
            )
            for line in lines
        ]  # fmt: skip
        columns = np.array(rows, dtype=float).T
        length, level, size, bold, link, anchor, hidden, region, depth, *kinds = columns
        self.regions = region.astype(int)
        self.level = level
        prose = length * (1 - link) * (self.regions == 0)
        body_size = np.average(size, weights=prose * (level == 0) + 1e-9)
        self.headline = self._find_headline(title)
        self.line: Features = {
            "length": np.log1p(length), "level": np.where(level > 0, level, 8),
            "size": size / max(body_size, 1), "bold": bold, "link": link, "anchor": anchor,
            "hidden": hidden, "list_item": kinds[0], "cell": kinds[1], "labelled": kinds[2],
            "after_headline": (np.arange(len(lines)) > self.headline).astype(float),
            **{str(flag.name).lower(): (self.regions & flag > 0).astype(float) for flag in Region},
        }  # fmt: skip
        self.depth = depth
        images = np.bincount([index for index, _ in page.images], minlength=len(lines) + 1)
        amounts = {
            "prose": prose, "text": length * (self.regions == 0),
            "links": link, "bullets": kinds[0], "cells": kinds[1],
            "labels": kinds[2], "prices": kinds[3], "headings": level > 0,
            "images": images[1:], "area": length * size**2,
        }  # fmt: skip
        # Running totals: the amount in lines[a:b] is total[b] - total[a].
        self.total = {name: np.append(0.0, np.cumsum(values)) for name, values in amounts.items()}
        self.levels_total = np.cumsum(np.append(0, level)[:, None] == np.arange(1, 7), axis=0)
        self.repeats = Counter(line.text for line in lines)
        self.fingerprint_total = self._fingerprints(leads)
        self.keys = [key_of(lead.text) if len(lead.text) < 150 else () for lead in leads]
        self.echoes = Counter(self.keys)
        self.linked = {key for key, line in zip(self.keys, lines, strict=True) if line.lead.link}
        self.tabled = {
            key[:2] for key, line in zip(self.keys, lines, strict=True) if line.block.tag == "td"
        }
        self.declared = {
            key_of(entry["name"])[:2] for found in declared_lists(page.json_ld) for entry in found
        }
        # Running text writes common words in lower case, and names with their capitals.
        self.lower_case_words = set(" ".join([line.text for line in lines]).split())
        described = " ".join([node.element.get("alt", "")[:80] for _, node in page.images[:500]])
        self.picture_texts = " ".join(WORD.findall(described.lower()))
        self.is_advice = is_advice(title)
        kinds_seen: dict[object, int] = {}
        self.markup = np.array(
            [
                kinds_seen.setdefault((line.lead.path, class_key(line.block)), len(kinds_seen))
                for line in lines
            ]
        )
        self.title_words = set(WORD.findall(title.text.lower()))
        self.concept = (WORD.findall((title.concept or "").lower()) or ["\0"])[-1]
        self.counts = {str(count) for count in counts}
        self._wording: dict[Lead, tuple[float, ...]] = {}

    def key(self, lead: Lead) -> tuple[str, ...]:
        index = lead.line.index
        return self.keys[index] if lead is self.leads[index] else key_of(lead.text)

    def _addresses_near(self, index: int) -> str:
        links = [line.lead.link or "" for line in self.page.lines[index : index + 6]]
        return " ".join([link for link in links if "#" not in link]).lower().replace("_", "-")

    def _find_headline(self, title: Title) -> int:
        opening = title.text[:25].lower()
        headings = [line for line in self.page.lines if 0 < line.block.heading < 3]
        named = (line for line in headings if line.text.lower().startswith(opening))
        first = (line for line in headings if line.block.heading == 1)
        line = next(named, None) or next(first, None)
        return line.index if line else -1

    def _fingerprints(self, leads: list[Lead]) -> Floats:
        """Counts of each kind of markup and of each repeated label, hashed into a few slots."""
        slots = np.zeros((len(leads) + 1, FINGERPRINT_SLOTS), dtype=np.float32)
        kinds = [
            (lead.line.block.path * 4 + lead.emphasis) * 2654435761 >> 8 for lead in leads
        ]  # fmt: skip
        slots[np.arange(1, len(leads) + 1), np.array(kinds) % (FINGERPRINT_SLOTS // 2)] = 1
        labels = [lead.line.text[:30].partition(":")[0] for lead in leads]
        seen = Counter(labels)
        for index, label in enumerate(labels, 1):
            if seen[label] > 2:
                slots[index, -1 - crc32(label.encode()) % (FINGERPRINT_SLOTS // 2)] = 1
        slots[[index for index, _ in self.page.images], 0] = 1
        return np.cumsum(slots, axis=0)

    def headings_above(self, index: Ints, level: Floats) -> Features:
        """The wording of the nearest heading that outranks each of these lines."""
        lines = np.arange(len(self.level))
        nearest = np.full(len(index), -1)
        for rank in range(1, 7):
            latest = np.maximum.accumulate(np.where(self.level == rank, lines, -1))
            nearest = np.where(rank < level, np.maximum(nearest, latest[index]), nearest)
        headings, which = np.unique(nearest, return_inverse=True)
        blank = (0.0,) * len(WORDING)
        rows = [self.wording(self.leads[at]) if at >= 0 else blank for at in headings]
        columns = dict(zip(WORDING, np.array(rows, dtype=float)[which].T, strict=True))
        found = {name: columns[name] for name in OF_HEADINGS}
        return found | {"is_headline": 1.0 * (nearest == self.headline)}

    def wording(self, lead: Lead) -> tuple[float, ...]:
        """The values of WORDING for one lead."""
        if (known := self._wording.get(lead)) is None:
            known = self._wording[lead] = self._read_wording(lead)
        return known

    def _read_wording(self, lead: Lead) -> tuple[float, ...]:
        text = lead.text[:150] or lead.whole[:150] or " "
        lower, tokens = text.lower(), text.split() or [text]
        words = WORD.findall(lower) or [""]
        key, index = self.key(lead), lead.line.index
        name = key or words
        short = lower[:70] if len(words) < 14 else ""
        following = self.page.lines[index + 1 : index + 5]
        nearby = (lead.rest[:300] + " ".join([line.text[:300] for line in following])).lower()
        return (
            len(words),
            "?" in text,
            words[0] in QUESTION_WORDS,
            text[-1] == ":" or lead.rest[:1] == ":",
            text[-1] in ".!",
            vocabulary.pattern("closing").search(short) is not None,
            vocabulary.pattern("method").search(short) is not None,
            vocabulary.pattern("bonus").search(lead.whole[:30].lower()) is not None,
            vocabulary.pattern("part").search(short[:30]) is not None and len(words) < 5,
            award := vocabulary.pattern("award").match(lower) is not None,
            vocabulary.pattern("action").match(lower) is not None,
            sum([token[0].isupper() for token in tokens]) / len(tokens),
            text[0].islower(),
            sum([word.isdigit() for word in words]) / len(words),
            separator := SEPARATOR.search(text) is not None,
            self.concept[: max(4, len(self.concept) - 2)] in lower,
            self.concept in words,
            sum([word in self.title_words for word in words]) / len(words),
            min(self.repeats[lead.line.text], 6),
            min(self.echoes[key], 8),
            key in self.linked,
            len(key[:2]) > 0 and " ".join(key[:2]) in nearby,
            min(len(lead.rest), 400),
            (lead.emphasis == STRONG) + (lead.emphasis == LINK) / 2,
            text[0] in "\"“«„‘'",
            lead.number is not None,
            not self.counts.isdisjoint(words),
            not {"you", "your", "we", "our", "us"}.isdisjoint(words),
            words[0].endswith("ing"),
            award and not separator,
            sum([word in self.lower_case_words for word in name]) / len(name),
            "best" in words,
            key[:2] in self.tabled and lead.line.block.tag != "td",
            key[:2] in self.declared,
            bool(key) and " ".join(key[:2]) in self.picture_texts,
            bool(key) and "-".join(key[:2]) in self._addresses_near(index),
            text.isupper(),
            PRICE.search(text) is not None,
            DATE.search(lead.line.text[:24].lower()) is not None and len(words) < 6,
            len(self.title_words.intersection(words)) / max(len(self.title_words), 1),
        )
