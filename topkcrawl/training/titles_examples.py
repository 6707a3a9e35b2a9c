"""Each source of labels, turned into weighted examples for the two regressions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from topkcrawl.extraction.page.headlines import Headlines
from topkcrawl.extraction.title.announcement import page_titles
from topkcrawl.extraction.title.cues import has_cue
from topkcrawl.extraction.title.language import detect_language
from topkcrawl.extraction.title.mentions import Mention, count_mentions, ranking_mentions
from topkcrawl.extraction.title.parse import tokenise
from topkcrawl.extraction.title.tokens import Tokens
from topkcrawl.training.titles_synthetic import made_up_titles

MADE_UP_WEIGHT = 0.3


@dataclass(frozen=True)
class TitleExample:
    task: str  # count or ranking
    features: list[str]
    is_right: bool
    weight: float


def title_examples(
    tokens: Tokens, k: int | None, is_list: bool, weight: float
) -> Iterator[TitleExample]:
    """A title whose count is k (None: it states none), and which announces a list or does not."""
    counts = count_mentions(tokens)
    stated = next((mention for mention in counts if mention.value == k), None)
    for mention in counts:
        # Where this title lacks the list's k, its own count may be a stale one: teach nothing.
        if mention is stated or (mention.value != k and (stated or not is_list)):
            yield TitleExample("count", mention.features, mention is stated, weight)
    for number, mention in enumerate(ranking_mentions(tokens)):
        if not is_list:
            yield TitleExample("ranking", mention.features, False, weight)
        elif _same_head(mention, stated) if stated else number == 0:
            yield TitleExample("ranking", mention.features, True, weight / 2 if stated else weight)
    if stated and stated.phrase.criterion:
        yield from _uncounted_examples(tokens, stated, weight / 2)


def _uncounted_examples(tokens: Tokens, count: Mention, weight: float) -> Iterator[TitleExample]:
    """Titles with no count are scarce, but "The 10 best novels" also teaches "The best novels"."""
    number = tokens[count.position]
    if tokens.at(count.position + 1).tag != "of":
        rest = Tokens(tokens.text[: number.start] + tokens.text[number.end :], tokens.lexicon)
        for mention in ranking_mentions(rest):
            if mention.phrase.concept == count.phrase.concept:
                yield TitleExample("ranking", mention.features, True, weight)


def _same_head(ranking: Mention, count: Mention) -> bool:
    return ranking.phrase.head is count.phrase.head


def page_examples(headlines: Headlines, label: dict[str, Any]) -> Iterator[TitleExample]:
    titles = [text for text, trust in page_titles(headlines).items() if trust == 1]
    cued = [text for text in titles if has_cue(text)]
    for text in cued:
        tokens = tokenise(text, detect_language(text, headlines.language))
        weight = 1 / len(cued) ** 0.5  # a page's headlines mostly repeat each other
        yield from title_examples(tokens, label.get("k"), label["kind"] != "none", weight)


def headline_examples(row: dict[str, Any]) -> Iterator[TitleExample]:
    tokens = tokenise(row["title"], detect_language(row["title"]))
    return title_examples(tokens, row["k"], row["k"] is not None, 1.0)


@lru_cache(maxsize=2)
def made_up_examples(seed: int) -> list[TitleExample]:
    return [
        example
        for title in made_up_titles(seed)
        for example in title_examples(
            tokenise(title.text, title.language), title.k, title.kind != "none", MADE_UP_WEIGHT
        )
    ]
