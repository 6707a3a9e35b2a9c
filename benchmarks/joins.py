"""Learns and measures which names are one thing. See data/answers/README.md."""

import json
import random
import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from django.db import transaction

from topkcrawl.extraction.models.forest import Forest
from topkcrawl.records import Item, RankedList
from topkcrawl.store.entities import evidence
from topkcrawl.store.entities.clues import read_items
from topkcrawl.store.entities.features import Named, pair_features
from topkcrawl.store.entities.joining import as_row
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.index.names import read_name
from topkcrawl.store.models import KnownName, StoredList
from topkcrawl.store.saving import save_record
from topkcrawl.text import plain_words
from topkcrawl.training.boosting import fit_chances
from topkcrawl.urls import list_id

DATA = Path(__file__).parents[1] / "data" / "answers"
OTHER_CONCEPT = 0.6  # how often the second list of a written pair draws its own
REAL_WEIGHT = 2
NEIGHBOURS = 15
# The features that may only speak against a join, and those that may only speak for one.
AGAINST = (
    r"(short|long)_telling.*|other_model|both_offer|kinds_differ|both_have_left"
    r"|left_(variant|number|suffix|offer|place|letters|coined|proper|noun|word)"
)
FOR = "same_subject|concepts_meet|in_order|shared_telling|shared_rare|spelled_alike"


class Side(NamedTuple):
    record: RankedList
    name: str


class Pair(NamedTuple):
    topic: str | None  # None for a pair that is only learned from
    sides: tuple[Side, Side]
    is_same: bool
    is_real: bool  # both names are from the corpus's pages

    @property
    def pages(self) -> set[str]:
        return {side.record.url for side in self.sides}


def real_pairs(records: dict[str, RankedList]) -> Iterator[Pair]:
    for row in map(json.loads, (DATA / "pairs.jsonl").read_bytes().splitlines()):
        if row["a"]["id"] in records and row["b"]["id"] in records:
            a, b = (Side(records[row[side]["id"]], row[side]["name"]) for side in "ab")
            yield Pair(row["topic"], (a, b), row["same"], is_real=True)


def written_pairs() -> Iterator[Pair]:
    """Each two names of a line, and those of different lines that look alike."""
    chance = random.Random(0)
    for block in (DATA / "names.txt").read_text(encoding="utf-8")[2:].split("\n# "):
        heading, *lines = block.splitlines()
        topic, concepts = heading.split(": ")
        names = [(line, name) for line in lines for name in line.split(" = ")]
        for (one, a), (other, b) in combinations(names, 2):
            if one == other or _look_alike(a, b):
                first, second = (_concept(n, concepts.split(" / "), chance) for n in (one, other))
                second = second if chance.random() < OTHER_CONCEPT else first
                sides = Side(_list_of(a, first), a), Side(_list_of(b, second), b)
                yield Pair(topic, sides, one == other, is_real=False)


def _concept(line: str, concepts: list[str], chance: random.Random) -> str:
    """One of the block's concepts: mostly one that the line mentions."""
    words = {word.removesuffix("s") for word in plain_words(line)}
    weights = [1 + 9 * (plain_words(each)[-1].removesuffix("s") in words) for each in concepts]
    return chance.choices(concepts, weights)[0]


def _look_alike(one: str, other: str) -> bool:
    a, b = (set(plain_words(name)) - {"the", "of"} for name in (one, other))
    opens_alike = len({*map(len, (a, b))}) == len(a) == 1 and one[:3] == other[:3]
    return len(a & b) >= min(len(a), len(b)) / 2 or opens_alike


def _list_of(name: str, concept: str) -> RankedList:
    url = f"https://{list_id(f'https://a.test/{name}/{concept}')}.test/"
    fields = {"title": f"The best {concept}", "concept": concept, "language": "en"}
    at = "2026-01-01T00:00:00Z"
    return RankedList(id=list_id(url), url=url, fetched_at=at, items=[Item(1, name)], **fields)


def features_of(pair: Pair) -> dict[str, float]:
    return pair_features(*map(_named, pair.sides))


def _named(side: Side) -> Named:
    """Read beside the first of its list's other names, which show the list's usual words."""
    others = [item for item in side.record.items[:NEIGHBOURS] if item.name != side.name]
    record = side.record.replace(items=[Item(1, side.name), *others])
    return evidence.named(as_row(read_items(record)[0]))


def fit(pairs: list[Pair], rows: list[dict[str, float]]) -> Forest:
    directions = {n: bool(re.fullmatch(FOR, n)) - bool(re.fullmatch(AGAINST, n)) for n in rows[0]}
    weights = [
        REAL_WEIGHT if pair.is_real and (pair.topic or pair.is_same) else 1 for pair in pairs
    ]
    right = [pair.is_same for pair in pairs]
    return fit_chances(
        rows, right, weights, directions, 600, feature_fraction=0.25, extra_trees=False
    )


def outcomes(pairs: list[Pair]) -> Iterator[tuple[str, bool]]:
    """Saves the pairs' lists in the emptied store. A pair counts if they hold both names."""
    for model in (StoredList, KnownName):
        model.objects.all().delete()
    records = {side.record.url: side.record for pair in pairs for side in pair.sides}
    entities = {}
    with transaction.atomic():
        saved = {url: save_record(record) for url, record in records.items()}
    for url, stored in saved.items():
        own = Entities().of_list(stored.pk).of_items(records[url])
        for item, entity in zip(records[url].items, own, strict=True):
            entities.setdefault((url, *read_name(item.name)), entity)
    for pair in pairs:
        one, other = (entities.get((s.record.url, *read_name(s.name))) for s in pair.sides)
        if one and other:
            yield "joined" if pair.is_same else "apart", (one == other) == pair.is_same
