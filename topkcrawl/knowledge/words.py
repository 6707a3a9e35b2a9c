"""The words of a text in any script, without case or accents, as search compares them."""

import re
import unicodedata

ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f\u200b-\u200f\u00ad\ufe0f\ufeff]")
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
# These scripts do not space their words, so each character stands for one.
SYLLABLES = "\u3041-\u309f\u3400-\u9fff\uac00-\ud7af"
KATAKANA = "\u30a1-\u30fa\u30fc"
THAI = "\u0e01-\u0e4e"
LETTER = rf"(?:[^\W\d_{SYLLABLES}{KATAKANA}{THAI}]|[\u0900-\u0963\u0981-\u0dff])"
# "C++", "C#" and "S24+" keep their marks.
WORD = re.compile(
    rf"(?:\d0s\b|\d+0s\b|\d+|{LETTER}+)(?:[+#]+(?!\w))?|[{SYLLABLES}]|[{KATAKANA}]+|[{THAI}]+"
)
DIGIT = re.compile(r"\d")


def plain_words(text: str) -> list[str]:
    if text.isascii():
        return WORD.findall(text.lower())
    text = unicodedata.normalize("NFKD", text.replace("™", "")).casefold()
    text = unicodedata.normalize("NFC", ACCENTS.sub("", text)).translate(PLAIN_LETTERS)
    words: list[str] = WORD.findall(DIGIT.sub(lambda digit: str(int(digit[0])), text))
    return [part for word in words for part in _parts(word)]


def _parts(word: str) -> list[str]:
    """Thai letters say too little alone, so a run of them is cut into overlapping pairs."""
    is_thai = THAI[0] <= word[0] <= THAI[-1] and len(word) > 2
    return [word[i : i + 2] for i in range(len(word) - 1)] if is_thai else [word]
