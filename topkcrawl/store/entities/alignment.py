"""Pairs off the words of two names, so that only what truly differs is left."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from topkcrawl.extraction import languages
from topkcrawl.store.entities.words import SMALL_WORDS, numbers_in_words
from topkcrawl.store.index.names import MAX_NAME_CHARS, is_slip, key_of, read_name
from topkcrawl.store.index.vocabulary import is_english, stem
from topkcrawl.text import plain_words

SEPARATOR = re.compile(
    r"([(\[（]|[)\]）]|[,;:|]\s|\s[-–—/]\s|—|--|\s(?:by|with|from|at|feat\.?|ft\.?)\s)"
)
OPENING_BRACKETS = ("(", "[", "（")
EDITION = re.compile(rf"(?<=\S)\W+{languages.regex('entities.edition')}(?!\w)", re.IGNORECASE)
GENERATION = re.compile(r"\W+(\d+)(?:st|nd|rd|th) gen(?:eration)?\b\)?", re.IGNORECASE)
CAPITALS = re.compile(r"\b[A-Z][a-z]{0,2}[A-Z]\w*")  # "MIT", "MoMA"
MAX_WORDS, MAX_RUN = 20, 8
# The ways in which one word stands for others.
WAYS = ("spaced", "initials", "clipped", "prefix", "contracted", "slip")


class Word(NamedTuple):
    text: str
    stem: str
    part: int  # 0 until the first separator, and so on
    after: str  # the separator that opens its part
    is_capitals: bool


class Alignment(NamedTuple):
    left: tuple[list[int], list[int]]  # for each name, the indexes of the words without a match
    ways: Counter[str]


@lru_cache(maxsize=1 << 14)
def read_words(text: str) -> tuple[Word, ...]:
    """The name's words, each with its part: "Pumble by CAKE" and "Paris, Texas" have two."""
    text = GENERATION.sub(r" \1", EDITION.sub("", text[:MAX_NAME_CHARS]))
    pieces, words = ["", *SEPARATOR.split(text)], list[Word]()
    for separator, piece in zip(pieces[::2], pieces[1::2], strict=True):
        part = words[-1].part + 1 if words else 0
        after, own = separator.strip() if part else "", read_name(piece).words
        capitals = set(plain_words(" ".join(CAPITALS.findall(piece))))
        for word in (numbers_in_words().get(word, word) for word in own) if own[1:] else own:
            words.append(Word(word, stem(word), part, after, word in capitals))
    return tuple(words[:MAX_WORDS])


def align(one: Sequence[Word], other: Sequence[Word]) -> Alignment:
    names, ways = (one, other), Counter[str]()
    shared = {word.stem for word in one} & {word.stem for word in other}
    left = [{at for at, word in enumerate(name) if word.stem not in shared} for name in names]
    # Within one name too, where "MIT" in brackets only repeats the words before it.
    for side, long in ((0, 1), (1, 0), (0, 0), (1, 1)):
        for at, word in enumerate(names[side]):
            for run, way in _shortened(word, names[long]):
                is_open = at in left[side]
                if side == long and is_open and at not in run and run[1:]:
                    left[side].discard(at)
                elif side != long and left[long] & {*run} and (is_open or run[1:]):
                    left[side].discard(at)
                    left[long] -= {*run}
                    ways[way] += 1
    return Alignment((sorted(left[0]), sorted(left[1])), ways)


def _shortened(short: Word, name: Sequence[Word]) -> Iterator[tuple[range, str]]:
    """Each run of the name's words for which the word may stand, longest first."""
    for start in (at for at, word in enumerate(name) if word.text[0] == short.text[0]):
        for stop in range(min(start + MAX_RUN, len(name)), start, -1):
            if way := _way(short, [word.text for word in name[start:stop]]):
                yield range(start, stop), way


def _way(word: Word, words: list[str]) -> str | None:
    short = word.text
    if len(words) > 1:
        if key_of([short]) == key_of(words):
            return "spaced"
        if not short.isalpha() or words[-1] in SMALL_WORDS:
            return None
        if short in (initials(words), "".join(word[0] for word in words)):
            return "initials" if word.is_capitals else None
        return "clipped" if _is_clipped(short, words) and not is_english(short) else None
    long = words[0]
    if short == long or not (short + long).isalpha():
        return None
    if long.startswith(short):
        return "prefix"
    if is_slip(short, long):
        return "slip"
    is_contracted = LCSseq.similarity(short, long) == len(short) <= len(long) / 2
    return "contracted" if is_contracted else None  # "Intl", "Mt"


def initials(words: Sequence[str]) -> str:
    return "".join(word[0] for word in words if word not in SMALL_WORDS)


def _is_clipped(short: str, words: list[str]) -> bool:
    """Whether it is made of the words' beginnings, as "Caltech" is. Small words may be skipped."""
    if not words:
        return not short
    lengths = range(words[0] not in SMALL_WORDS, min(len(short), len(words[0])) + 1)
    return any(
        words[0].startswith(short[:n]) and _is_clipped(short[n:], words[1:]) for n in lengths
    )
