"""Learns and measures which lists answer a query. See data/answers/README.md."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import numpy
from joins import DATA
from sklearn.linear_model import LogisticRegression

from topkcrawl.search.matching import search
from topkcrawl.search.meaning import candidates
from topkcrawl.search.query import read_query

LEARNED_CANDIDATES = 8
Rows = list[tuple[dict[str, float], bool]]  # each candidate's features, and whether it is relevant


class Question(NamedTuple):
    topic: str
    text: str
    relevant: set[int]  # lists; none if the store has no answer

    @property
    def pages(self) -> set[int]:
        return self.relevant


def questions(stored: dict[str, int]) -> Iterator[Question]:
    """`stored` has each page's list. A query whose lists are all missing is left out."""
    for row in map(json.loads, (DATA / "queries.jsonl").read_bytes().splitlines()):
        relevant = {stored[page] for page in row["relevant"] if page in stored}
        if relevant or not row["relevant"]:
            yield Question(row["topic"], row["q"], relevant)


def features_of(question: Question) -> Rows:
    found = candidates(question.text, read_query(question.text), 0)
    assert found, "the search model is needed"
    fitting = [at for at, id_ in enumerate(found.tokens) if id_ in found.fitting]
    ids = list(found.tokens)
    return [
        ({name: own[at] for name, own in found.features.items()}, ids[at] in question.relevant)
        for at in fitting[:LEARNED_CANDIDATES]
    ]


def fit(_: list[Question], rows: list[Rows]) -> dict[str, float]:
    features, right = zip(*(row for own in rows for row in own), strict=True)
    table = numpy.array([list(each.values()) for each in features])
    model = LogisticRegression(C=10, max_iter=1000).fit(table, right)
    weights = dict(zip(features[0], model.coef_[0], strict=True)) | {"bias": model.intercept_[0]}
    return {name: round(float(weight), 3) for name, weight in weights.items()}


def outcomes(asked: list[Question]) -> Iterator[tuple[str, bool]]:
    for question in asked:
        first = {hit.list_id for hit in search(question.text, 1)}
        if question.relevant:
            yield "answered", bool(first & question.relevant)
        else:
            yield "silent", not first
