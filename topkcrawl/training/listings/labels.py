"""Reads labelled listings, and finds the lines that their titles stand on."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from zlib import crc32

import numpy as np

from topkcrawl.extraction.models.forest import Floats
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.items import Source
from topkcrawl.local.entries.entry import CLIENT_KINDS
from topkcrawl.local.entries.features import PageFeatures
from topkcrawl.training.corpus import FOLDS, CorpusError, Example
from topkcrawl.training.matching import tokens

OVERLAP = 0.8
MIN_FIT = 0.2
HASH_CHARS = 8


@dataclass(frozen=True)
class Listing(Example):
    def source(self) -> Source:
        address = self.label.get("url") or f"https://example.com/{self.path.name}"
        return replace(super().source(), url=address)

    def titles(self) -> list[str]:
        if "hashes" not in self.label:
            return list(self.label["titles"])
        texts = {
            line_hash(line.text): line.text
            for line in parse_page(self.source(), with_menus=True).lines
        }
        return [texts[own] for own in self.label["hashes"] if own in texts]


def line_hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:HASH_CHARS]


def read_listings(labels: Path, corpus: Path) -> list[Listing]:
    """Read a labels file. A label's page is its "page" under `corpus`, or pages/ID beside it."""
    if not labels.is_file():
        raise CorpusError(f"{labels} does not exist")
    listings = []
    for number, row in enumerate(labels.read_bytes().splitlines(), 1):
        try:
            listings += [_listing(json.loads(row), labels, corpus)] if row.strip() else []
        except ValueError as error:
            raise CorpusError(f"{labels}, line {number}: {error}") from None
    return listings


def _listing(label: object, labels: Path, corpus: Path) -> Listing:
    if not isinstance(label, dict) or not ("id" in label or "page" in label):
        raise ValueError('a label is a JSON object with an "id" or a "page"')
    titles = label.get("hashes", label.get("titles"))
    if not isinstance(titles, list) or not all(isinstance(title, str) for title in titles):
        raise ValueError('"titles" must be a list of texts')
    paths = [labels.parent / "pages" / f"{label.get('id')}.html{end}" for end in (".gz", "")]
    paths = [corpus / str(label["page"])] if "page" in label else paths
    if not (path := next(filter(Path.is_file, paths), None)):
        raise ValueError(f"{paths[-1]} does not exist")
    site = str(label.get("site", label.get("id", path.name)))
    defaults = {"id": path.name, "site": site, "fold": crc32(site.encode()) % FOLDS}
    label = defaults | {"client": "other"} | label
    if label["client"] not in CLIENT_KINDS:
        raise ValueError(f'"client" must be one of {", ".join(CLIENT_KINDS)}')
    if not isinstance(label["fold"], int):
        raise ValueError('"fold" must be a whole number')
    return Listing(label, path)


def same_title(found: str, labelled: str) -> bool:
    """Whether one holds most of the other's words. A meeting's title may lack its date."""
    got, wanted = tokens(found), tokens(labelled)
    enough = OVERLAP * min(got.total(), wanted.total())
    is_short = got.total() <= 3 * wanted.total() + 8
    return not got.keys().isdisjoint(wanted) and (got & wanted).total() >= enough and is_short


def right_lines(description: PageFeatures, titles: Sequence[str]) -> Floats:
    """The label of each line: 1 for a title, -1 for a second copy of one, else 0.

    A title that several lines fit belongs to the group that fits most titles best.
    """
    names, groups = description.names, description.layout.markup
    fits = {
        title: {
            index: fit
            for index in description.layout.eligible.tolist()
            if same_title(names[index].text, title)
            if (fit := max(_fit(names[index].text, title), _fit(names[index].line.text, title)))
            > MIN_FIT
        }
        for title in dict.fromkeys(titles)
    }
    support: Counter[int] = Counter()
    for own in fits.values():
        for group, fit in {groups[i]: own[i] for i in sorted(own, key=own.__getitem__)}.items():
            support[group] += fit  # type: ignore[assignment]
    prominence, right = description.features["prominence"], np.zeros(len(names))
    for title in titles:
        free = {index: fit for index, fit in fits[title].items() if right[index] < 1}
        if free:
            merits = {
                i: fit + support[groups[i]] / len(fits) + prominence[i] / 100
                for i, fit in free.items()
            }
            best = max(merits, key=merits.__getitem__)
            right[[i for i in free if names[i].text == names[best].text]] = -1
            right[best] = 1
    return right


def _fit(found: str, labelled: str) -> float:
    got, wanted = tokens(found), tokens(labelled)
    return (got & wanted).total() / (got | wanted).total()
