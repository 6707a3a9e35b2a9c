"""Splits a title into words, and tags them."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from topkcrawl.extraction.dates.years import YEARS
from topkcrawl.extraction.knowledge.english import parts_of_speech
from topkcrawl.extraction.title.lexicon import Lexicon
from topkcrawl.extraction.title.segmentation import UNSPACED, cut_words
from topkcrawl.text import lexicon_key

MAX_PHRASE_WORDS = 3
MARKS = "\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e"
# "(?-i:" changes no match, but folding the case of so many characters is slow to compile.
LETTER = rf"(?-i:[^\W{UNSPACED}]|[{MARKS}])"
DIGITS = re.compile(r"\d{1,4}|\d[.,\u00a0\u202f]\d{3}")
CASE_ENDING = re.compile(r"['’]\w+$")
BREAKS = frozenset("|:;!?()[]{}–—-•·»«›/…~.【】（）：｜！？、。，؟؛।「」『』《》〜～_")
QUOTES = frozenset("\"'“”„‘")
# A word's tag is the first of these classes that it has; failing that, its part of speech.
TAG_CLASSES = (
    *("top", "best", "most", "presenter", "approx", "article", "single", "determiner", "of", "in"),
    *("preposition", "and", "clause", "period", "counter", "month", "unit", "list", "evaluative"),
    "degree",
)
RANKING_PREFIXES = ("best", "most", "least", "worst")
# Classes that give their word the tag of another.
IMPLIED = {"chart": "list", "trailing_counter": "counter", "trailing_most": "most", "dated": "unit"}


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    word: str
    start: int
    end: int
    tag: str
    classes: frozenset[str]
    value: int | None = None


EDGE = Token("", "", -1, -1, "break", frozenset())


class Tokens(list[Token]):
    """The tokens of `text`."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text, self.lexicon = text, lexicon
        spans = _spans(text, lexicon)
        words = [lexicon_key(text[start:end]) for start, end in spans]
        position, cased = 0, not text.isupper()
        while position < len(words):
            length = _phrase_length(words, position, lexicon)
            word = " ".join(words[position : position + length])
            start, end = spans[position][0], spans[position + length - 1][1]
            tagged = _tag(word, text[start:end] if cased else word, lexicon)
            if tagged[0] in ("counter", "unit") and self._follows_no_number():
                tagged = "plural" if "listed" in tagged[1] else "noun", tagged[1], None
            if words[position + 1 : position + 4] == ["(", str(tagged[2]), ")"]:  # "Seven (7)"
                length += 3
            self.append(Token(text[start:end], word, start, end, *tagged))
            position += length

    def _follows_no_number(self) -> bool:
        """Whether the next word follows no number: Korean "곳" is then "place", not a counter."""
        return self.lexicon.code == "ko" and not self.at(len(self) - 1).value

    def at(self, position: int) -> Token:
        """The token there, or a break beyond either end."""
        return self[position] if 0 <= position < len(self) else EDGE

    def verbatim(self, start: int, stop: int) -> str | None:
        return self.text[self[start].start : self[stop - 1].end] if start < stop else None

    def touches_next(self, position: int) -> bool:
        return self.at(position).end == self.at(position + 1).start


def _spans(text: str, lexicon: Lexicon) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for match in _token_pattern().finditer(text.replace("_", "|").replace("\u2011", "-")):
        start, end = match.span()
        if match["unspaced"]:
            spans += cut_words(text, start, end, lexicon)
        elif "in" in lexicon.endings and (ending := CASE_ENDING.search(text, start + 1, end)):
            spans += [(start, ending.start()), ending.span()]
        else:
            spans.append((start, end))
    return spans


@cache
def _token_pattern() -> re.Pattern[str]:
    return re.compile(
        rf"""(?:top|топ|best(?=\d))(?=-?(?:\d+|ten|five)(?!(?-i:[^\W{UNSPACED}])))
        | (?<=top-|топ-)\d+ | (?<=top[ ])\d+(?=-lij?st)
        | (?:[ldjcsn]|qu|un|dell|nell|sull|all)['’](?=[aeiouhyàâéèêîô])
        | (?:[a-z]\.){{2,}} | ['’]\d0s | \d[\u00a0\u202f]\d{{3}}\b
        | (?P<unspaced>(?-i:[{UNSPACED}]+))
        | {LETTER}+(?:(?:[-'’.&/]|(?<=\d)[,:–](?=\d)){LETTER}+)*(?:(?<=[a-z])[+\#]+)?
        | (?!(?<=top|топ)-\d|(?<=top)-(?:ten|five))[^\s\u200b-\u200f\ufe0f\ufeff]""",
        re.IGNORECASE | re.VERBOSE,
    )


def _phrase_length(words: list[str], position: int, lexicon: Lexicon) -> int:
    if words[position] in lexicon.phrase_starts:
        for length in range(min(MAX_PHRASE_WORDS, len(words) - position), 1, -1):
            phrase = " ".join(words[position : position + length])
            if phrase in lexicon.classes or phrase in lexicon.numbers:
                return length
    return 1


@lru_cache(maxsize=1 << 15)
def _tag(word: str, written: str, lexicon: Lexicon) -> tuple[str, frozenset[str], int | None]:
    classes = frozenset(lexicon.classes.get(word, ()))
    classes |= {IMPLIED[name] for name in classes & IMPLIED.keys()}
    if word in lexicon.numbers:
        return "number", classes, lexicon.numbers[word]
    if DIGITS.fullmatch(word):
        value = int(re.sub(r"\D", "", word))
        return "year" if value in YEARS and len(word) == 4 else "number", classes, value
    if not classes and len(word) == 1 and not word.isalnum():
        return "break" if word in BREAKS else "quote" if word in QUOTES else word, classes, None
    if lexicon.code != "en":
        parts = _parts(word, written[0].isupper(), lexicon)
    elif written.endswith("S") and len(word) <= len("SaaS"):
        parts = ["name"]
    else:
        parts = _english_parts(word)
    if not classes.isdisjoint(("listed", "reason")):
        parts = ["plural", *(part for part in parts if not lexicon.numberless or part != "mass")]
    elif lexicon.has_ending(word, "evaluative"):
        classes |= {"evaluative"}
    tag = next((name for name in TAG_CLASSES if name in classes), parts[0])
    return tag, classes.union(parts), None


def _english_parts(word: str) -> list[str]:
    if word.endswith("'s"):
        return ["possessive"]
    if word[0].isdigit():
        return ["figure"]
    first, *others = word.split("-")
    if others and (first in RANKING_PREFIXES or parts_of_speech(first)[:1] == ["superlative"]):
        return ["superlative"]
    if parts := parts_of_speech(word):
        return ["plural", *parts] if parts[0] == "verbs" and "plural" in parts else parts
    if word.endswith("iest"):
        return ["superlative"]
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return ["plural", "unknown"]
    return ["compound" if others else "name", "unknown"]


def _is_long(word: str) -> bool:
    """Whether more than a prefix is there: "terus" is no superlative, but "最幸福" is."""
    return len(word) > len("terus") or not word[0].isascii()


def _parts(word: str, capital: bool, lexicon: Lexicon) -> list[str]:
    """Guesses a word's parts of speech from its affixes, in languages other than English."""
    if word[0].isdigit():
        return ["figure"]
    classes = lexicon.classes.get(word, ())
    if word[0] == "'" and "in" in lexicon.endings:
        return ["in" if word in lexicon.endings["in"] else "preposition"]
    if word not in lexicon.own_words:
        if lexicon.has_ending(word, "clause"):
            return ["clause"]
        if word.startswith(lexicon.starts.get("superlative", ())) and _is_long(word):
            return ["superlative"]
    if lexicon.numberless:
        return ["noun"] if "sole" in classes else ["noun", "mass"]
    if "sole" in classes:
        return ["noun"]
    if not (capital and lexicon.head == "capital"):
        is_long = len(word) > len("kosten") and "descriptive" not in classes
        if is_long and lexicon.has_ending(word, "superlative"):
            return ["superlative"]
        if lexicon.has_ending(word, "adjective") or "descriptive" in classes:
            return ["adj"]
    return ["plural" if lexicon.has_ending(word, "plural") or "mass" in classes else "noun"]
