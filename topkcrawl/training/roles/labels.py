"""Reads the labels of roles, which name a page's lines by their hashes. See data/roles/."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

from topkcrawl.errors import cause
from topkcrawl.extraction.page.model import Page
from topkcrawl.training.corpus import CorpusError

Fact = dict[str, Any]  # one item's rank, and what is right for each role
POINTS = ("pros", "cons")


def read_role_labels(file: Path) -> dict[str, list[Fact]]:
    """The facts of each page, by its id."""
    try:
        rows = file.read_bytes().splitlines()
    except OSError as error:
        raise CorpusError(f"{file} cannot be read: {cause(error)}") from None
    labels = {}
    for number, row in enumerate(rows, 1):
        try:
            if label := json.loads(row.strip() or "{}"):
                labels[str(label["id"])] = [f | {"rank": int(f["rank"])} for f in label["facts"]]
        except (ValueError, KeyError, TypeError):
            expected = '{"id": ..., "facts": [{"rank": 1, ...}]}'
            raise CorpusError(f"{file}, line {number}: expected {expected}") from None
    return labels


def with_texts(facts: list[Fact], page: Page) -> list[Fact]:
    """The facts with texts in place of hashes. A role whose lines the page lacks is left out."""
    texts = {sha256(line.text.encode()).hexdigest()[:8]: line.text for line in page.lines}
    resolved = [dict(fact) for fact in facts]
    for fact in resolved:
        for role in filter(fact.get, ("award", *POINTS)):
            own = fact.pop(role)
            if role == "award" and own[0] in texts:
                fact[role] = texts[own[0]][own[1] : own[2]]
            elif role != "award" and all(line in texts for line in own):
                fact[role] = [texts[line] for line in own]
    return resolved
