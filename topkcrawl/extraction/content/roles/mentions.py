"""A mention is a text that may be an item's price, rating, award, pros or cons.

Each is described by features of its wording, markup and position, and of what the other items have
in the same place. A logistic regression for each role chooses among them.
"""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from topkcrawl.extraction.content.attributes.labels import meaning_of, meanings_in
from topkcrawl.extraction.content.attributes.pairs import Pair
from topkcrawl.extraction.models.weights import Weights, log_odds
from topkcrawl.extraction.page.model import BOLD, Line

RARE_LOG_ODDS = 2.0  # needed of a mention where no other item has one
SAMPLED_LOG_ODDS = -1.0  # needed in a sample, for the whole list to be searched
MAX_WORDS = 8
WORD = re.compile(r"[^\W\d_]+|[^\w\s]")
CLASS_WORD = re.compile(r"[A-Za-z][a-z]{2,}")


class Mention(NamedTuple):
    at: int  # the item's index
    pair: Pair
    place: Hashable  # equal for mentions that stand alike in their items
    features: list[str]


def chosen(mentions: list[Mention], weights: Weights, size: int) -> dict[int, Pair]:
    """The likeliest mention of each of `size` items, if it is likely.

    A mention's place counts as much as it does. Where few items have one, it must be surer.
    """
    scores = [log_odds(weights, mention.features) for mention in mentions]
    places: dict[Hashable, dict[int, float]] = defaultdict(dict)
    for (at, _, place, _), score in zip(mentions, scores, strict=True):
        places[place][at] = max(score, places[place].get(at, score))
    usual = {place: fmean(own.values()) for place, own in places.items()}
    best: dict[int, tuple[float, Pair]] = {}
    for (at, pair, place, _), score in zip(mentions, scores, strict=True):
        if (mean := (score + usual[place]) / 2) > (best[at][0] if at in best else 0):
            best[at] = mean, pair
    needed = RARE_LOG_ODDS * (1 - len(best) / size)
    return {at: pair for at, (mean, pair) in best.items() if mean > needed}


def is_any_likely(mentions: list[Mention], weights: Weights) -> bool:
    return any(log_odds(weights, mention.features) > SAMPLED_LOG_ODDS for mention in mentions)


def compared(mentions: list[Mention], size: int) -> list[Mention]:
    """Adds what a mention has in common with its own item's others, and with other items'."""
    places: dict[Hashable, dict[int, str]] = defaultdict(dict)
    items: dict[int, list[Mention]] = defaultdict(list)
    for mention in mentions:
        places[mention.place].setdefault(mention.at, mention.pair.text)
        items[mention.at].append(mention)
    first = min(items, default=0)
    shared = {
        place: [
            f"items with any:{_third(len(items), size)}",
            f"items with one here:{_third(len(texts), size)}",
            f"alike here:{len(set(texts.values())) == 1 < len(texts)}",
            f"first item has one here:{first in texts}",
        ]
        for place, texts in places.items()
    }
    for own in items.values():
        for order, mention in enumerate(own):
            mention.features.extend(shared[mention.place])
            mention.features.extend((f"order:{band(order)}", f"of:{band(len(own))}"))
    return mentions


def markup_of(line: Line, lead: Line) -> list[str]:
    block, offset = line.block, line.index - lead.index
    return [
        f"tag:{'h' if block.heading else block.tag}",
        f"{'above' if offset < 0 else 'below'}:{band(abs(offset))}",
        f"length:{band(len(line.text) // 16)}",
        f"linked:{bool(line.lead.link)}",
        f"region:{line.region & ~lead.region}",
        f"bold:{line.lead.weight >= BOLD}",
        *class_words(
            line.lead.classes, block.classes, block.parent.classes if block.parent else ""
        ),
    ]


@lru_cache(maxsize=1024)
def class_words(*classes: str) -> tuple[str, ...]:
    words = (word for own in classes for word in CLASS_WORD.findall(own)[:MAX_WORDS])
    return tuple(dict.fromkeys(f"class:{word.lower()}" for word in words))


@lru_cache(maxsize=4096)
def label_words(kind: str, label: str) -> tuple[str, ...]:
    """What a label means, and its words. `kind` says where the label stands."""
    meanings = (f"{kind} names:{meaning}" for meaning in meanings_in(label))
    return f"{kind} means:{meaning_of(label) if label else '-'}", *meanings, *words_of(kind, label)


def words_of(kind: str, text: str) -> list[str]:
    return [f"{kind}:{word}" for word in WORD.findall(text.lower())[:MAX_WORDS]]


def band(count: float) -> int:
    """0, 1, 2 for 2-3, 3 for 4-7, and so on up to 6."""
    return min(int(count).bit_length(), 6)


def _third(count: int, size: int) -> int:
    return 3 * count // (size + 1) if count > 1 else -1
