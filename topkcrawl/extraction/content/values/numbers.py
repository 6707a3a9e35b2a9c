"""Parses numbers as people write them: grouped, with either decimal mark, and with scale words."""

import re
from collections.abc import Iterable

from price_parser.parser import parse_number

from topkcrawl.extraction import languages

DECIMAL_COMMA_LANGUAGES = frozenset(languages.by_language("language.decimal_comma"))
NUMBER = (
    r"[-+−]?(?:(?:\d{1,3}(?:[ '’]\d{3})+|\d+)(?:[.,]\d+)?|\d{1,3}(?:\.\d{3})+(?:,\d+)?"
    r"|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,2}(?:,\d\d)+,\d{3}(?:\.\d+)?|\.\d+)"
)
POWERS = {"thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12}
SCALES = {word: POWERS[key] for key in POWERS for word in languages.words(f"content.scales.{key}")}
UNSPACED_POWERS = {
    "十": 1, "百": 2, "千": 3, "万": 4, "萬": 4, "億": 8, "亿": 8, "兆": 12,
    "십": 1, "백": 2, "천": 3, "만": 4, "억": 8, "조": 12,
}  # fmt: skip
# 千米 and 千克 are units, and 兆 by itself is also "mega".
UNSPACED_SCALE = (
    r"(?:[万萬][亿億]|[十百千십백천]?[万萬만億亿억]|[千천](?![米克瓦卡焦赫帕伏])"
    r"|[百백](?=\s?[\d円元원])|[兆조](?=\s?[\d円원]|ドル))"
)
# Devanagari's vowel signs are no letters to a pattern.
WORD_END = r"(?![\w\u0900-\u0963])"
SPACED_SCALE = rf"(?i:{'|'.join(sorted(SCALES, key=len, reverse=True))}){WORD_END}\.?"
SCALE = rf"(?:{SPACED_SCALE}|{UNSPACED_SCALE})"
TURKISH_I = str.maketrans("İı", "ii")  # a pattern takes these for i, and casefold() does not
# "1.234" and "1,234" are the only forms that can be read in two ways.
AMBIGUOUS = re.compile(r"\D?[1-9]\d{0,2}[.,]\d{3}")
DIGITS = re.compile(r"\d[\d.,]*\d")
SEARCHED_CHARS = 40


def decimal_mark(texts: Iterable[str], language: str | None) -> str:
    """The mark that a column's unambiguous numbers use, else that of the language."""
    votes = 0
    for text in texts:
        found = DIGITS.search(text, 0, SEARCHED_CHARS)
        if found and re.fullmatch(NUMBER, found[0]) and not AMBIGUOUS.fullmatch(found[0]):
            votes += {",": 1, ".": -1, None: 0}[_implied_mark(found[0])]
    return "," if votes > 0 or (not votes and language in DECIMAL_COMMA_LANGUAGES) else "."


def read_number(digits: str, mark: str, scale: str | None = None) -> int | float | None:
    if not AMBIGUOUS.fullmatch(digits):
        mark = _implied_mark(digits) or mark
    amount = parse_number(re.sub(r"[^\d.,]", "", digits), mark)
    if amount is None:
        return None
    amount *= 10 ** _power(scale or "")
    amount *= -1 if digits[0] in "-−" else 1
    return int(amount) if amount == int(amount) else float(amount)


def _power(scale: str) -> int:
    word = scale.translate(TURKISH_I).casefold().rstrip(".")
    return SCALES.get(word) or sum(UNSPACED_POWERS.get(char, 0) for char in word)


def _implied_mark(digits: str) -> str | None:
    """The decimal mark that the digits imply: the last mark, unless it repeats as a grouping."""
    marks = [char for char in digits if char in ".,"]
    if not marks:
        return None
    return marks[-1] if marks.count(marks[-1]) == 1 else {".": ",", ",": "."}[marks[-1]]
