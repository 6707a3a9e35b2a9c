"""Each source of labels, turned into weighted examples for the two regressions."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from topkcrawl.page.headlines import Headlines
from topkcrawl.title.announcement import page_titles
from topkcrawl.title.language import detect_language
from topkcrawl.title.mentions import Mention, count_mentions, ranking_mentions
from topkcrawl.title.reading import tokenise
from topkcrawl.title.screen import has_cue
from topkcrawl.title.tokens import Tokens
from topkcrawl.training.titles_synthetic import made_up_titles

MADE_UP_WEIGHT = 0.3
WEAK_WEIGHT = 0.1
MAX_WEAK_TITLES = 9000
# Below this, a leading number opens a news story about as often as a list.
MIN_WEAK_COUNT = 7


@dataclass(frozen=True)
class Example:
    task: str  # count or ranking
    features: list[str]
    is_right: bool
    weight: float


def title_examples(
    tokens: Tokens, k: int | None, is_list: bool, weight: float
) -> Iterator[Example]:
    """A title whose count is k (None: it states none), and which announces a list or does not."""
    counts = count_mentions(tokens)
    stated = next((mention for mention in counts if mention.value == k), None)
    for mention in counts:
        if mention.value == k or stated or not is_list:
            if mention.value != k or mention is stated:
                yield Example("count", mention.features, mention is stated, weight)
    for number, mention in enumerate(ranking_mentions(tokens)):
        if not is_list:
            yield Example("ranking", mention.features, False, weight)
        elif _same_head(mention, stated) if stated else number == 0:
            yield Example("ranking", mention.features, True, weight)


def _same_head(ranking: Mention, count: Mention) -> bool:
    return ranking.phrase.head is count.phrase.head


def page_examples(headlines: Headlines, label: dict[str, Any]) -> Iterator[Example]:
    titles = [text for text, trust in page_titles(headlines).items() if trust == 1]
    cued = [text for text in titles if has_cue(text)]
    for text in cued:
        tokens = tokenise(text, detect_language(text, headlines.language))
        weight = 1 / len(cued) ** 0.5  # a page's headlines mostly repeat each other
        yield from title_examples(tokens, label.get("k"), label["kind"] != "none", weight)


def headline_examples(row: dict[str, Any]) -> Iterator[Example]:
    tokens = tokenise(row["title"], detect_language(row["title"]))
    return title_examples(tokens, row["k"], row["k"] is not None, 1.0)


@lru_cache(maxsize=2)
def made_up_examples(seed: int) -> list[Example]:
    return [
        example
        for title in made_up_titles(seed)
        for example in title_examples(
            tokenise(title.text, title.language), title.k, title.kind != "none", MADE_UP_WEIGHT
        )
    ]


@lru_cache(maxsize=2)
def weak_examples(unlabelled: Path) -> list[Example]:
    """Label only the plain cases by rule; the model learns their other words, and so the rest."""
    if not unlabelled.exists():
        return []
    with gzip.open(unlabelled, "rt", encoding="utf-8-sig") as lines:
        texts = [line.strip() for line in lines if has_cue(line)]
    examples: list[Example] = []
    for text in texts[:MAX_WEAK_TITLES]:
        tokens = tokenise(text, detect_language(text))
        counts = count_mentions(tokens)
        if any("news" in token.classes for token in tokens):
            if (
                not counts
                or counts[0].position > 1
                or counts[0].phrase.head is None
                or _is_toll(tokens, counts[0])
            ):
                examples += title_examples(tokens, None, False, WEAK_WEIGHT)
        elif counts and _opens_list(tokens, counts[0]):
            examples += title_examples(tokens, counts[0].value, True, WEAK_WEIGHT)
        elif not any(
            m.phrase.plural and m.phrase.head and m.phrase.head.tag != "unit"
            for m in [*counts, *ranking_mentions(tokens)]
        ):
            if not counts or counts[0].position > 1:
                examples += title_examples(tokens, None, False, WEAK_WEIGHT)
    return examples


def _is_toll(tokens: Tokens, count: Mention) -> bool:
    """ "Nine miners rescued", unlike "9 Ways To Survive A Crash"."""
    near = tokens[count.position : count.phrase.stop + 2]
    head = count.phrase.head
    return any("news" in t.classes for t in near) and not (
        head and head.classes & {"listed", "reason"}
    )


def _opens_list(tokens: Tokens, count: Mention) -> bool:
    head = count.phrase.head
    if head is None or not count.phrase.plural or head.tag == "unit" or count.is_floor:
        return False
    before = {token.tag for token in tokens[: count.position]}
    is_round = tokens[count.position].word.isdecimal() and MIN_WEAK_COUNT <= count.value < 100
    return before <= {"article", "presenter", "top"} and (is_round or "listed" in head.classes)
