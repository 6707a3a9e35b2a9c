"""Which words open a list's items, and which open its other lines, such as criteria and steps.

scripts/build_word_weights.py learns the weights from outlines of made-up pages.
"""

from collections.abc import Iterator
from functools import cache

from topkcrawl.extraction.knowledge.table import shipped_table
from topkcrawl.extraction.models.weights import log_odds

MAX_WORDS = 8
ENDING_LETTERS = 3


def item_odds(words: list[str], is_advice: bool) -> float:
    """The log-odds that a line with these lower-case words is an item."""
    return log_odds(_weights()[is_advice], list(signs_of(words)))


def title_odds(words: list[str]) -> float:
    """The log-odds that a page whose title has these lower-case words holds a list."""
    return log_odds(_weights()[0], title_signs(words))


def title_signs(words: list[str]) -> list[str]:
    return [f"title:{word}" for word in dict.fromkeys(words)]


def signs_of(words: list[str]) -> Iterator[str]:
    """What has a weight: the length, each word, and the first and last words and their endings."""
    yield f"#{min(len(words), MAX_WORDS)}"
    yield from words[:MAX_WORDS]
    yield from (f"^{words[0]}", f"^-{words[0][-ENDING_LETTERS:]}")
    yield from (f"{words[-1]}$", f"-{words[-1][-ENDING_LETTERS:]}$")


@cache
def _weights() -> tuple[dict[str, float], dict[str, float]]:
    """Where the items have names, and where they are advice."""
    rows = shipped_table("word_weights").rows()
    return {row[0]: float(row[1]) for row in rows}, {row[0]: float(row[2]) for row in rows}
