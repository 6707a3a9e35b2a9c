"""How likely a list answers a query, by weights that were learned from labelled queries."""

import json
from functools import cache
from importlib.resources import files

import numpy

from topkcrawl.extraction.models.encoder import Encoder, Vectors
from topkcrawl.search.fewer_words import keywords
from topkcrawl.search.query import Query
from topkcrawl.search.vectors import VectorTable
from topkcrawl.store.index import tables as index
from topkcrawl.store.index.vocabulary import stem

WEIGHTS_FILE = "relevance.json"
MAX_WORDS = 6
MAX_COUNTED_WORDS = 4  # few labelled queries are longer
LISTS_WITH_A_WORD = 20_000


def word_features(
    query: Query, tokens: dict[int, set[str]], encoder: Encoder, table: VectorTable
) -> dict[str, Vectors]:
    """What each list has of the query's single words. `tokens` are those of the lists' titles.

    "Coffee grinders" is close to "coffee makers" as a whole, but "grinders" alone is not.
    """
    wanted = keywords(query)
    typed = {stem(word): word for word in query.words}
    words = [typed.get(word, word) for word in wanted[:MAX_WORDS]] or [" ".join(query.words)]
    close = encoder.closeness(table.cosines(encoder.encode(words).T, list(tokens)))
    in_title = numpy.array(
        [[index.meets(own, f"word:{stem(word)}") for word in words] for own in tokens.values()]
    )
    in_items = numpy.array([numpy.isin(list(tokens), _with_item_word(word)) for word in words]).T
    counted = numpy.full(len(tokens), min(len(words), MAX_COUNTED_WORDS), numpy.float32)
    return {
        "words": counted,
        "words_missing": counted * (1 - in_title.mean(1)),
        "share_in_title": in_title.mean(1),
        "share_in_title_or_items": (in_title | in_items).mean(1),
        "nearest_word": close.max(1),
        "mean_word": close.mean(1),
        "farthest_word": close.min(1),
        "farthest_missing_word": numpy.where(in_title, 1, close).min(1),
    }


def chances(features: dict[str, Vectors]) -> Vectors:
    weights = shipped_weights()
    odds = weights["bias"] + sum(weights[name] * values for name, values in features.items())
    found: Vectors = 1 / (1 + numpy.exp(-odds))
    return found


@cache
def shipped_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads((files(__package__) / WEIGHTS_FILE).read_bytes())
    return weights


def _with_item_word(word: str) -> list[int]:
    forms: list[index.Condition] = [f"word:{form}" for form in {word, stem(word), f"{word}s"}]
    return index.matching("items", forms, LISTS_WITH_A_WORD)
