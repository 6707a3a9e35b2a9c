"""When an extracted name, field or cell counts as the labelled one."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from topkcrawl.text import caseless

TOKEN = re.compile(r"\d+(?:[.,]\d+)+|\w+")
UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")  # each of these counts as a word
CLOSING_BRACKETS = re.compile(r"(?<=\S)\s*\([^()]*\)\W*$")
PLURAL_ENDING = re.compile(r"(?:ies|es|s|y|e)$")
HEAD_FIRST = frozenset("ar es fr id it pl pt ro ru sq uk vi".split())
AFTER_HEAD = frozenset("of to for that you".split())
LONGEST_NAME = 40
NAME_OVERLAP = 0.8
LIST_OVERLAP = 0.9


@lru_cache(maxsize=65536)
def tokens(text: str) -> Counter[str]:
    return Counter(_words(text))


def _words(text: str) -> list[str]:
    return TOKEN.findall(UNSPACED.sub(r" \g<0> ", caseless(text)))


def _overlap(a: str, b: str) -> tuple[int, int, int]:
    """Words in common, then the words of each."""
    x, y = tokens(a), tokens(b)
    return (0 if x.keys().isdisjoint(y) else (x & y).total()), x.total(), y.total()


def _figures(text: str) -> set[str]:
    return {token for token in tokens(text) if token[0].isdigit()}


def names_match(found: str, labelled: str) -> bool:
    common, got, wanted = _overlap(found, labelled)
    enough = max(NAME_OVERLAP * min(got, wanted), min(wanted / 3, 3))
    return common > 0 and got <= max(LONGEST_NAME, wanted) and common >= enough


def name_is_clean(found: str, labelled: str) -> bool:
    if not names_match(found, labelled):
        return False
    found, labelled = CLOSING_BRACKETS.sub("", found), CLOSING_BRACKETS.sub("", labelled)
    common, got, wanted = _overlap(found, labelled)
    return _figures(found) == _figures(labelled) and common >= NAME_OVERLAP * max(got, wanted)


def lists_match(found: Sequence[str], labelled: Sequence[str]) -> bool:
    hits = sum(map(names_match, found, labelled))
    return len(found) == len(labelled) and hits >= LIST_OVERLAP * len(labelled)


def fields_match(field: str, found: str, labelled: str, language: str | None) -> bool:
    common, got, wanted = _overlap(found, labelled)
    if not got or not wanted:
        return got == wanted
    if field == "concept":
        return _concepts_match(_words(found), _words(labelled), language)
    return common == min(got, wanted) and abs(got - wanted) <= 2


def _concepts_match(found: list[str], labelled: list[str], language: str | None) -> bool:
    """They have one head noun. One may go on after it: "juegos de guerra", "signs of pride"."""
    short, long = sorted((found, labelled), key=len)
    goes_on = language in HEAD_FIRST or not AFTER_HEAD.isdisjoint(long[len(short) :][:1])
    heads = {PLURAL_ENDING.sub("", words[-1], count=1) for words in (found, labelled)}
    return len(heads) == 1 or (goes_on and long[: len(short)] == short)


def values_match(found: str, labelled: str) -> bool:
    _, got, wanted = _overlap(found, labelled)
    has_figures = _figures(labelled) <= _figures(found)
    return names_match(found, labelled) and has_figures and got <= 2 * wanted + 3


def align(found: Sequence[str], labelled: Sequence[str]) -> list[int]:
    """The positions in `found` of the best in-order match with `labelled`."""
    # best[j]: the best (quality, positions) that uses only the first j labelled names.
    best: list[tuple[float, tuple[int, ...]]] = [(0, ())] * (len(labelled) + 1)
    for position, text in enumerate(found):
        earlier = best.copy()
        for j, name in enumerate(labelled, 1):
            if best[j - 1][0] > best[j][0]:
                best[j] = best[j - 1]
            if names_match(text, name):
                common, got, wanted = _overlap(text, name)
                quality = earlier[j - 1][0] + 1 + 0.1 * common / max(got, wanted)
                if quality > best[j][0]:
                    best[j] = quality, (*earlier[j - 1][1], position)
    return list(best[-1][1])
