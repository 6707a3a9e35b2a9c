"""Cleans text, and folds it into keys for comparison.

The keys, from the strictest to the loosest:

    caseless      ignores case and spacing          entry ids
    wording_key   also encoding and typography      changes between versions of a list
    word_key      ignores case and punctuation      labels on one page
    plain_words   also accents, in any script       search terms, entity keys, taught names
    phrase_key    also English plurals              the shipped is-a and place tables
    lexicon_key   one word, keeping its accents     the title lexicons and model

Stores, tables and models hold these keys, so a change to one needs a migration or a rebuild.
"""

import html
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # of a terminal
# A site that escapes its text twice shows these. "&amp;amp;" is one of them too.
ENTITY = re.compile(r"&(?:amp;)*(#?\w+;)")
# Soft hyphens, zero-width characters, direction marks and variation selectors.
INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]"
)
# Windows-1252 as browsers read it: its five unassigned bytes become control characters.
WINDOWS_BYTES = {
    ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(0x80, 0xA0)
}
NON_ASCII_FORM = re.compile(r"(?![0-9])\d|(?![，．])[！-～￠-￦\u3000]|(?<=\d)[，．٫٬]|٪")
ARABIC_MARKS = {"٫": ".", "٬": ",", "٪": "%"}
# Typography that a new theme or editor changes: quotes, dashes and a closing full stop.
TYPOGRAPHY = re.compile(r"""["'‘’‚ʼ“”«»„]|\.$""")
DASHES = re.compile(r"\s?[-‐‑‒–—―−]\s?")

DEVANAGARI = "\u0900-\u0963"  # \w leaves out its vowel signs
# These scripts do not space their words.
SYLLABLES = "\u3041-\u309f\u3400-\u9fff\uac00-\ud7af"
KATAKANA = "\u30a1-\u30fa\u30fc"
THAI = "\u0e01-\u0e4e"
WORD = re.compile(rf"(?:[^\W_]|[{DEVANAGARI}])+")

ACCENTS_AND_MARKS = re.compile("[\u0300-\u036f\u064b-\u065f\u200b-\u200f\u00ad\ufe0f\ufeff]")
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
LETTER = rf"(?:[^\W\d_{SYLLABLES}{KATAKANA}{THAI}]|[{DEVANAGARI}\u0981-\u0dff])"
# "C++", "C#" and "S24+" keep their marks, and each syllable stands for a word.
PLAIN_WORD = re.compile(
    rf"(?:\d0s\b|\d+0s\b|\d+|{LETTER}+)(?:[+#]+(?!\w))?|[{SYLLABLES}]|[{KATAKANA}]+|[{THAI}]+"
)
DIGIT = re.compile(r"\d")

ACCENTS = re.compile("[\u0300-\u036f]")
PHRASE_WORD = re.compile(rf"[\w{DEVANAGARI}]+")
PLURAL_ENDING = re.compile(r"(?<=\w\w)(?:ies|ie|y)$|(?<=\w\w[sxzho])es?$|(?<=\w[^\Ws])s$")
# Spellings that differ from writer to writer, or that lower() cannot tell: Turkish I, Arabic alef.
LETTER_VARIANTS = str.maketrans(
    "’ё\u2011ıأإآ", "'е-iااا", "\u0307\u093c\u0640" + "".join(map(chr, range(0x64B, 0x653)))
)


def well_formed(text: str) -> str:
    """The text without NUL, which PostgreSQL refuses, and with "?" for each lone surrogate."""
    return text.encode(errors="replace").replace(b"\0", b"").decode()


def one_line(text: str) -> str:
    """Well-formed text with single spaces between its words."""
    return " ".join(well_formed(text).split())


def ascii_forms(text: str) -> str:
    """Replaces other scripts' digits and full-width forms with ASCII, keeping the length."""
    return text if text.isascii() else NON_ASCII_FORM.sub(_ascii_form, text)


def repaired(text: str) -> str:
    """The text without entities, invisible characters, mojibake or variant forms of a character."""
    text = ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    if not text.isascii():
        with suppress(UnicodeError):  # UTF-8 that was read as Windows-1252: "CafÃ©"
            text = text.translate(WINDOWS_BYTES).encode("latin-1").decode()
        text = ascii_forms(unicodedata.normalize("NFKC", INVISIBLE.sub("", text)))
    return " ".join(text.split())


def caseless(text: str) -> str:
    """The text in Unicode's compatibility form, case-folded and with single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def wording_key(text: str) -> str:
    """The repaired text, without letter case, quotes, kinds of dash or a closing full stop."""
    return DASHES.sub("-", TYPOGRAPHY.sub("", repaired(text).casefold()))


def word_key(text: str) -> str:
    """The words in lower case, without punctuation or symbols."""
    return " ".join(WORD.findall(text.lower()))


def plain_words(text: str) -> list[str]:
    """The words of a text in any script, without case or accents, and with ASCII digits."""
    if text.isascii():
        return PLAIN_WORD.findall(text.lower())
    text = unicodedata.normalize("NFKD", text.replace("™", "")).casefold()
    text = unicodedata.normalize("NFC", ACCENTS_AND_MARKS.sub("", text)).translate(PLAIN_LETTERS)
    words: list[str] = PLAIN_WORD.findall(DIGIT.sub(_ascii_form, text))
    return [part for word in words for part in _split_thai(word)]


def phrase_words(text: str, singular: bool = True) -> list[str]:
    """The words of a text, without case, accents or (if `singular`) English plural endings."""
    if not text.isascii():
        text = ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    words: list[str] = PHRASE_WORD.findall(text.casefold())
    return list(map(_without_plural, words)) if singular else words


def phrase_key(text: str, singular: bool = True) -> str:
    return " ".join(phrase_words(text, singular))


def lexicon_key(word: str) -> str:
    """The lower-case spelling under which a title's word is looked up."""
    if word.isascii():
        return word.lower()
    word = unicodedata.normalize("NFKC" if word.isalnum() else "NFC", word)
    return word.lower().translate(LETTER_VARIANTS)


def _ascii_form(found: re.Match[str]) -> str:
    char = found[0]
    if char.isdecimal():
        return str(int(char))
    return ARABIC_MARKS.get(char) or unicodedata.normalize("NFKC", char)[0]


def _split_thai(word: str) -> list[str]:
    """Cuts a run of Thai into overlapping pairs of letters, since one letter says too little."""
    is_thai = THAI[0] <= word[0] <= THAI[-1] and len(word) > 2
    return [word[i : i + 2] for i in range(len(word) - 1)] if is_thai else [word]


@lru_cache(maxsize=1 << 16)
def _without_plural(word: str) -> str:
    """One form for "city" and "cities", or "movie" and "movies". It need not be a real word."""
    if word[-1] not in "esy":
        return word
    return PLURAL_ENDING.sub(lambda ending: "y" if ending[0][0] in "iy" else "", word)
