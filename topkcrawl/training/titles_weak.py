"""Weak supervision: rules label the plain cases, and the model learns their other words."""

import gzip
from functools import lru_cache
from itertools import islice
from pathlib import Path

from topkcrawl.extraction.title.cues import has_cue
from topkcrawl.extraction.title.language import detect_language
from topkcrawl.extraction.title.mentions import VERB_TAGS, Mention, count_mentions, ranking_mentions
from topkcrawl.extraction.title.parse import tokenise
from topkcrawl.extraction.title.tokens import Tokens
from topkcrawl.training.titles_examples import TitleExample, title_examples

WEAK_WEIGHT = 0.15
MAX_WEAK_TITLES = 14_000
# Below these, a leading number opens a news story about as often as a list.
LIST_SIZES = range(7, 100)
LIST_WORDS = frozenset({"you", "your", "you'll", "that", "who", "these", "here", "every", "how"})


@lru_cache(maxsize=8)
def weak_examples(unlabelled: Path) -> list[TitleExample]:
    if not unlabelled.exists():
        return []
    with gzip.open(unlabelled, "rt", encoding="utf-8-sig") as lines:
        texts = [line.strip() for line in islice(filter(has_cue, lines), MAX_WEAK_TITLES)]
    examples: list[TitleExample] = []
    for text in texts:
        tokens = tokenise(text, detect_language(text))
        counts = count_mentions(tokens)
        if counts and _opens_list(tokens, counts[0]):
            examples += title_examples(tokens, counts[0].value, True, WEAK_WEIGHT)
        elif all(_is_no_list(tokens, mention) for mention in [*counts, *ranking_mentions(tokens)]):
            examples += title_examples(tokens, None, False, WEAK_WEIGHT)
    return examples


def _is_listed(mention: Mention) -> bool:
    head = mention.phrase.head
    return head is not None and not head.classes.isdisjoint(("listed", "reason"))


def _leads(tokens: Tokens, mention: Mention) -> bool:
    return all(token.tag in ("article", "presenter", "top") for token in tokens[: mention.position])


def _has_list_size(tokens: Tokens, mention: Mention) -> bool:
    return tokens[mention.position].word.isdecimal() and mention.value in LIST_SIZES


def _reads_as_news(tokens: Tokens) -> bool:
    words = {token.word for token in tokens}
    return words.isdisjoint(LIST_WORDS) and any("news" in token.classes for token in tokens)


def _opens_list(tokens: Tokens, count: Mention) -> bool:
    head = count.phrase.head
    if head is None or not count.phrase.plural or head.tag == "unit" or not _leads(tokens, count):
        return False
    if _is_listed(count):
        return True
    speaks_to_reader = any(token.word in LIST_WORDS for token in tokens)
    has_verb = any(token.tag in VERB_TAGS for token in tokens)
    return (
        _has_list_size(tokens, count)
        and (speaks_to_reader or not has_verb)
        and not _reads_as_news(tokens)
    )


def _is_no_list(tokens: Tokens, mention: Mention) -> bool:
    head = mention.phrase.head
    if _is_listed(mention) or tokens.at(mention.position - 1).tag == "top":
        return False
    if _reads_as_news(tokens) or (head is not None and head.tag == "unit"):
        return True
    if _leads(tokens, mention) and _has_list_size(tokens, mention):
        return False
    if not mention.phrase.plural:
        return True
    # A plain statement with a number in it: "Two banks agree to merge".
    return (
        mention.value > 0
        and tokens.at(mention.position - 1).tag
        not in ("article", "break" if mention.position else "")
        and any(token.tag in VERB_TAGS or "verbs" in token.classes for token in tokens)
        and not any(token.word in LIST_WORDS for token in tokens)
    )
