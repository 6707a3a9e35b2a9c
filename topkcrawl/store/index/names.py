"""Normalises an item's name, and tells whether two words differ by a typing mistake."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz.distance import OSA

from topkcrawl.extraction.knowledge.places import leading_place
from topkcrawl.store.index.vocabulary import is_english
from topkcrawl.text import plain_words

BRACKETS = re.compile(r"(?<=\S)\s*[(\[]([^()\[\]]*)[)\]]\s*$")
TRAILING_ARTICLE = re.compile(r"(.+),\s*(the|an?|l[aeo]s?|el|il|der|die|das)\s*", re.I | re.S)
APOSTROPHES = re.compile("['’`]")
ROMAN = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
MAX_NAME_CHARS = 300
MIN_SLIP_LETTERS = 6


class Name(NamedTuple):
    words: tuple[str, ...]
    key: str  # the words, however they are spaced
    remark: str  # what follows in brackets, often a year


def read_name(text: str) -> Name:
    text, remark = text[:MAX_NAME_CHARS], ""
    if brackets := BRACKETS.search(text):
        text, remark = text[: brackets.start()], " ".join(plain_words(brackets[1]))
    if "," in text and (turned := TRAILING_ARTICLE.fullmatch(text)):
        text = f"{turned[2]} {turned[1]}"
    words = plain_words(APOSTROPHES.sub("", text).replace("&", " and "))
    if len(words) > 1 and words[0] == "the":
        del words[0]
    words[1:] = [ROMAN.get(word, word) for word in words[1:]]
    return Name(tuple(words), key_of(words) or text.strip(), remark)


def key_of(words: Iterable[str]) -> str:
    # Numbers keep their ends, or "GPT 4.1" would be "GPT 41".
    return "".join(f"{word}." if word.isdigit() else word for word in words)


def is_slip(a: str, b: str) -> bool:
    """Whether a letter is dropped or swapped inside a long word. Endings tell items apart."""
    return (
        min(len(a), len(b)) >= MIN_SLIP_LETTERS
        and (a + b).isalpha()
        and (a[0], a[-1]) == (b[0], b[-1])
        and OSA.distance(a, b) == 1
        and (len(a) != len(b) or sorted(a) == sorted(b))
        and not (is_real(a) and is_real(b))
    )


def is_real(word: str) -> bool:
    """Whether it is a dictionary's word or a place, and so no typing mistake."""
    return is_english(word) or bool(leading_place([word])[0])
