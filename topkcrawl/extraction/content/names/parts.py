"""Splits off the parts that most names of a list share: a bracket, an author, a place."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TypeVar
from unicodedata import category

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.attributes.pairs import FOOTNOTE
from topkcrawl.extraction.dates.years import YEAR_AFTER_NAME
from topkcrawl.extraction.page import vocabulary

PATTERN_SHARE = 0.7  # of the names, for a part to be the list's pattern and not a name's own
MAX_NAME_WORDS = 9
MAX_DETAIL_WORDS = 5
MAX_PART_WORDS = 6
MAX_FUNCTION_WORD_CHARS = 3  # "of" and "the" are in lower case in titles too
MAX_SUBJECT_WORDS = 4
MIN_SENTENCE_WORDS = 7
MIN_SUBJECT_SHARE = 0.8
MAX_TAIL_CHARS = 200
MAX_STOPPED_TAIL_WORDS = 3  # with more words and a full stop, it is a sentence
# A mark that touches the first word is the name's own ("+44", "*NSYNC"), unless it has a twin.
OWN_MARK = re.compile(r"[+…]\w|\*\w[^*]*$")
LEADING_MARKS = re.compile(r"^[^\w\"'“‘«„¿¡$€£(\[.@#《「『（【]+")
TRAILING_MARKS = re.compile(r"[^\w\"'”’»“)\]?!%+°#$€£》」』）】？！]+$")
QUOTED = re.compile(r"[\"“‘«„'《「『]\s?([^\"“”«»《》「」『』]+?),?\s?[\"”’»“'》」』]")
UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
LATIN = re.compile(r"[^\u0370-\u1dff\u3000-\ud7ff]*")
FIGURE = re.compile(r"\W{0,2}\d[\d.,/ ]*\W?(?: ?[^\WA-Z\d]+){0,2}")
PRICE = re.compile(r"(?:from |~)?(?:[$€£₹]\s?[\d.,]+\+?|[\d.,]+\s?[€₽])", re.IGNORECASE)
CLAUSE = re.compile(rf",? {languages.regex('content.verb')}\s|,\s|，")
# Chinese, Japanese and Korean put no space before a bracket.
BRACKETED = re.compile(
    r"(?:\s[(\[]|(?<=[\u3000-\ud7ff])[(\[]|(?<=\S)\s?[（【]|(?<=\S)\((?=\d{4}\)))"
    r"([^()\[\]（）【】]+)[)\]）】]$"
)
OPENING_BRACKET = re.compile(r"[(\[（【]([^()\[\]（）【】]{1,60})[)\]）】]")
CLOSING_FIGURE = re.compile(r"(?:(?<=.),|(?<=\))) ([$€£]?\d[\d.,/]*%?[a-z]*(?: [a-z]\S*){0,2})$")
NEXT_FIELD = re.compile(r"(?:[,;]\s|\s[|•·]\s|[，；｜])([^\W\d]+(?: [^\W\d]+){0,2})(?::\s|：)")
DIVIDER = re.compile(r"\s[-–—|•·]\s|｜|;\s|(?<!\d),\s(?=\W?\d)|(?<=\d),\s(?!\d{4}$)")
T = TypeVar("T")


@dataclass
class Name:
    text: str
    parts: dict[str, str] = field(default_factory=dict)  # what else the lead said: year, award...
    rest: str = ""  # running text that followed the name

    def add(self, slot: str, text: str) -> None:
        """Stores the text as a part. "Japan - 37 million" becomes two; a year gets its own slot."""
        pieces = [text] if slot == "Award" else DIVIDER.split(text)
        if any(piece.count(" ") >= MAX_PART_WORDS for piece in pieces):
            pieces = [text]
        for piece in pieces:
            if (bracket := BRACKETED.search(piece)) and YEAR_AFTER_NAME.fullmatch(bracket[1]):
                self.parts.setdefault("Year", bracket[1])
                piece = piece[: bracket.start()]
            key = "Year" if YEAR_AFTER_NAME.fullmatch(piece) and len(pieces) > 1 else slot
            free = (f"{key} {n}" for n in range(2, len(self.parts) + 3))
            if key in self.parts:
                key = next(other for other in free if other not in self.parts)
            self.parts[key] = piece

    def add_part(self, text: str) -> None:
        """Stores words that stood beside the name as a note, an award or a detail."""
        text = tidy(text)
        if bracket := OPENING_BRACKET.fullmatch(text):
            self.add("Note", bracket[1])
        elif text:
            self.add("Award" if is_award(text) else "Detail", text)


def word_count(text: str) -> int:
    """The number of words. In scripts without spaces, two characters count as one."""
    spaced, characters = UNSPACED.subn(" ", text)
    return len(spaced.split()) + (characters + 1) // 2


def most(flags: Sequence[object], share: float = 0.5) -> bool:
    """Whether at least `share` of the flags, and at least two, are true."""
    return sum(map(bool, flags)) >= max(2, share * len(flags))


def if_shared(names: list[Name], found: Sequence[T | None]) -> list[tuple[Name, T]]:
    """Each name with what was found in it, if most names have that. Otherwise none."""
    pairs = [(name, own) for name, own in zip(names, found, strict=True) if own]
    return pairs if most(found, PATTERN_SHARE) else []


def tidy(text: str) -> str:
    """The text without footnote marks, and without stray punctuation at either end."""
    text = FOOTNOTE.sub("", text).lstrip()
    if text[:1].isalnum() and text[-1].isalnum():
        return text
    text = text if OWN_MARK.match(text) else LEADING_MARKS.sub("", text)
    tidied = TRAILING_MARKS.sub("", text)
    # The vowel signs of Indic and Thai words are no word characters, yet belong to the word.
    if tidied[-1:].isalpha():
        tidied += "".join(takewhile(lambda c: category(c)[0] == "M", text[len(tidied) :]))
    ends_in_abbreviation = re.search(r"\b(?:\w\.\w|Inc|Ltd|Co|Corp|Jr|Bros)$", tidied[-6:])
    return tidied + "." * bool(ends_in_abbreviation and text.startswith(tidied + "."))


def has_open_bracket(text: str) -> bool:
    return text.count("(") + text.count("（") > text.count(")") + text.count("）")


def is_award(text: str) -> bool:
    return bool(vocabulary.pattern("award").match(text.lower()))


def split_off_brackets(names: list[Name]) -> None:
    found = [BRACKETED.search(name.text) for name in names]
    shared = most(found, PATTERN_SHARE)
    years = most([match and YEAR_AFTER_NAME.fullmatch(match[1]) for match in found])
    for name, match in zip(names, found, strict=True):
        if not match:
            continue
        later, name.parts = name.parts, {}  # the columns keep the order of the page
        if years and YEAR_AFTER_NAME.fullmatch(match[1]):
            name.add("Year", match[1])
        elif not shared and PRICE.fullmatch(match[1]):
            name.add("Price", match[1])
        elif is_award(match[1]):
            name.add("Award", match[1])
        elif shared:
            name.add("Note 2" if "Note" in later else "Note", match[1])
        if name.parts:
            name.text = name.text[: match.start()]
        name.parts |= later


def split_off_opening_tag(names: list[Name]) -> None:
    """Splits off an opening tag, such as the region of "【京都】清水寺"."""
    found = [OPENING_BRACKET.match(name.text) if name.text[:1] in "【[" else None for name in names]
    shared = most(found)
    for name, match in zip(names, found, strict=True):
        if match and not match[1].isdecimal():
            rest = name.text[match.end() :].strip()
            if match[0][0] == "【" or shared:  # else the brackets are the name's own: "[REC]"
                name.text = rest or match[1]
                name.add_part(match[1] if rest else "")


def split_off_fields(names: list[Name]) -> None:
    """Splits off labelled values after the name: "Brewa One, Capacity: 1.7 l, Price: $49"."""
    found = [list(NEXT_FIELD.finditer(name.text)) for name in names]
    labels = Counter(label for matches in found for label in {match[1] for match in matches})
    firsts = [next((m for m in matches if labels[m[1]] > 1), None) for matches in found]
    for name, first in if_shared(names, firsts):
        starts = list(NEXT_FIELD.finditer(name.text, first.start()))
        ends = [*(match.start() for match in starts[1:]), len(name.text)]
        for match, end in zip(starts, ends, strict=True):
            name.parts[f"Detail:{match[1]}:"] = name.text[match.start(1) : end]
        name.text = name.text[: first.start()]


def split_off_author(names: list[Name], language: str | None, is_work: bool) -> None:
    """Splits off "by Author"."""
    # Outside English the word also means "of", as in "Château de Chambord".
    is_plain = is_work or most([name.text[:1] in '"“«„' for name in names])
    word = vocabulary.by_word(language) if is_plain else "(?:by|por|oleh)"
    by = re.compile(
        rf"(.+)(?<!,)(?<!\b(?:directed|composed|designed|produced))(?<!\bwritten),? "
        rf"(?:(?:directed|composed|designed|produced|written) )?{word} ([^\Wa-z\d].*|[a-z]\S+)"
    )
    for name, match in if_shared(names, [by.fullmatch(name.text) for name in names]):
        name.text, name.parts["By"] = match.groups()


def split_off_figure(names: list[Name]) -> None:
    """Splits off a closing figure, such as the length in "Nile, 6,650 km"."""
    for name, match in if_shared(names, [CLOSING_FIGURE.search(name.text) for name in names]):
        name.text = name.text[: match.start()]
        name.add("Detail", match[1])


def split_off_clause(names: list[Name]) -> None:
    """Cuts sentences down to their subject: "Bay laurel is a great shrub"."""
    found = [CLAUSE.search(name.text) for name in names]
    sentences = [word_count(name.text) >= MIN_SENTENCE_WORDS for name in names]
    short = [bool(m and word_count(m.string[: m.start()]) <= MAX_SUBJECT_WORDS) for m in found]
    if most(short, MIN_SUBJECT_SHARE) and most(sentences):
        for name, match, is_short in zip(names, found, short, strict=True):
            if match and is_short:
                name.rest = f"{name.text}. {name.rest}".strip()
                name.text = name.text[: match.start()]


def split_off_trailing_parts(names: list[Name], language: str | None) -> None:
    """Reads the parts after a bold or linked name: "**Alien** (1979) - Ridley Scott"."""
    for name, match in if_shared(names, [OPENING_BRACKET.match(name.rest) for name in names]):
        name.add("Note", match[1])
        name.rest = name.rest[match.end() :]
    rests = [name.rest.lstrip(" ,:|-–—，：｜") for name in names]
    if not most(list(map(is_tail, rests)), PATTERN_SHARE):
        return
    by = re.compile(rf"{vocabulary.by_word(language)} (?=[^\Wa-z])")
    for name, rest in zip(names, rests, strict=True):
        if is_tail(rest):
            author = by.match(rest)
            name.add("By" if author else "Detail", rest[author.end() if author else 0 :])
            name.rest = ""


def is_tail(text: str) -> bool:
    """Whether the text is a few words or figures, and not a sentence."""
    if not 0 < len(text) < MAX_TAIL_CHARS or (
        text[-1] in ".!?。！？" and word_count(text) > MAX_STOPPED_TAIL_WORDS
    ):
        return False
    if text[0].islower() and text.islower() and not any(map(str.isdigit, text)):
        return False  # "chat for teams" describes the item
    return all(word_count(piece) <= MAX_PART_WORDS for piece in DIVIDER.split(text))
