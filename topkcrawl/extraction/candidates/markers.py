"""Reads the rank that opens an item: "3.", "#3", "Step 3:", "Third,", "III.", "第3位", "3위"."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from topkcrawl.extraction.dates.years import YEARS
from topkcrawl.extraction.page import vocabulary

ORNAMENTS = r"(?:[^\w\"'“‘«„¿¡$€£.]|[ᐊᐅ_]){0,6}"
STOPS = ",:.–—،，：、"
# Hindi's vowel signs and Arabic's short vowels are no \w.
SIGNS = "\u064b-\u065f\u0900-\u0963"
TIE = r"\((?:tied?|joint|empate|ex\s[aæ]e?quo)\)"
DIGITS = re.compile(
    rf"""{ORNAMENTS}
    (?:(?-i:T)[-–]?(?=\d{{1,3}}[.):]\s))?
    (?P<label>(?:(?:[^\W\d_]{{1,20}}+|[\u0900-\u0963]{{2,20}}(?=\s))[.°º]?[\s-]?){{1,3}}?\s?[#№]?\s?)??
    (?P<number>\d{{1,4}})(?!\d|[.,:]\d{{1,3}}(?!\d|[^\W\d]|\s(?-i:[A-Z]))|%)
    (?:st|nd|rd|th|er|ème|\.?[º°˚ª]|\ufe0f?\u20e3|位|名|위|등|번째?|つ目|\.?\s?sıra(?:da)?)?
    (?:\s?(?:/|of|von|sur|de|из)\s?\d{{1,3}}\b)?
    (?:\.?\s(?:place|platz|lugar|posto|место|plaats|miejsce)(?=\s?[:.–—-]|$))?
    (?:\s?{TIE})?
    (?P<mark>\s?(?:[.):\]|/\#、．：»>ᐅ•·=）】］〉》।،ـ]|[–—-](?![a-z\d]))+\s?(?:[–—-]\s)?|[,，]?\s|$
      |(?<=[位위】])|(?<=\d名)(?<!^\d名)(?<!^\d\d名))
    (?:{TIE}:?\s)?""",
    re.VERBOSE | re.IGNORECASE,
)
# A rank that touches its name: "1Alien", "01資產". The number may be the name's own, so
# it has a form of its own, which counts only beside others like it.
GLUED = re.compile(r"#?(\d{1,3})(?=[A-ZА-Я][a-zа-я])|(0\d)(?![月日時时点點])(?=[^\W\d_a-z])")
ANY_DIGIT = re.compile(r"\d")
LETTER = re.compile(r"\(?(?:(?P<roman>[IVX]{1,6})|(?P<letter>[a-hA-H]))[.)]\s")
HAN = re.compile(
    r"[【\[]?(?:[第（(]|その|(?:方法|技巧|理由|原因|步[骤驟])(?=.{1,3}[、：:]))?"
    r"([一二三四五六七八九]?)(十?)([一二三四五六七八九]?)"
    r"(?:[个個种種步招条條点點款部]?[、.．）)名位：:，】\]]+|(?<=第.)[个個种種步招条條点點款部]?\s)\s?"
)
SPELLED = re.compile(
    rf"{ORNAMENTS}([\w{SIGNS}-]++(?:\s[\w{SIGNS}]++){{0,2}}?)\s?(?:[{STOPS}]|\s-|$)\s?"
)
# Ordinals of two words: "thứ hai", "두 번째".
PAIRED = re.compile(r"(?:thứ \w+|\w+ (?:là|번째))\b")
NUMBER_SIGNS = ("no", "nr", "nº", "n°", "n.º", "number")  # these stand for "#"
ROMAN = {"I": 1, "V": 5, "X": 10}
HAN_DIGITS = " 一二三四五六七八九"
MAX_MARKER_CHARS = 48


class Marker(NamedTuple):
    number: int
    form: str  # the words and marks around the number; the items of a list share it
    end: int


def read_marker(text: str) -> Marker | None:
    opening = text[:MAX_MARKER_CHARS]
    if ANY_DIGIT.search(opening) and (found := DIGITS.match(opening)):
        label, mark = (found["label"] or "").lower().strip(" #№."), found["mark"].strip()
        number = int(found["number"])
        if number not in YEARS or mark == ".":
            marked = mark or "#" in found[0] or "№" in found[0] or label in NUMBER_SIGNS
            return Marker(number, f"{label}{'.' if marked else ' '}", found.end())
    if found := GLUED.match(opening):
        return Marker(int(found[1] or found[2]), "glued ", found.end())
    if opening[:3].isascii() and opening[1:3].isalpha() and opening[1].islower():
        return _read_spelled(opening)  # most lines open with a word
    if not opening:
        return None
    if unicodedata.category(opening[0]) == "No" and "CIRCLED" in unicodedata.name(opening[0], ""):
        return Marker(int(unicodedata.numeric(opening[0])), ".", 1)
    if found := LETTER.match(opening):
        if found["letter"]:
            return Marker(ord(found["letter"].lower()) - ord("a") + 1, "a.", found.end())
        return Marker(_roman(found["roman"]), "i.", found.end())
    if (found := HAN.match(opening)) and any(found.groups()):
        first, last = (HAN_DIGITS.index(found[at] or " ") for at in (1, 3))
        return Marker((first or 1) * 10 + last if found[2] else first, "一.", found.end())
    return _read_spelled(opening)


def _read_spelled(opening: str) -> Marker | None:
    """Reads "Step two:", "Two.", "Second," or "Second step:"."""
    opening = opening.replace("İ", "i").lower()  # lower() would add a character
    if not (found := SPELLED.match(opening)):
        return None
    if (pair := PAIRED.match(opening)) and (spelled := _spelled_number(pair[0])):
        return Marker(spelled[0], "first.", found.end())
    words = found[1].split()
    for at, word in enumerate(words):
        if spelled := _spelled_number(word):
            number, is_ordinal = spelled
            if is_ordinal and at < 2:
                return Marker(number, "first.", found.end())
            if not is_ordinal and at == len(words) - 1:
                return Marker(number, f"{' '.join(words[:at])} one.", found.end())
    return None


@lru_cache(maxsize=16384)
def _spelled_number(word: str) -> tuple[int, bool] | None:
    for kind in ("ordinals", "cardinals"):
        if found := vocabulary.counting(kind).fullmatch(word):
            return found.lastindex or 0, kind == "ordinals"
    return None


def _roman(numeral: str) -> int:
    values = [ROMAN[letter] for letter in numeral]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))
