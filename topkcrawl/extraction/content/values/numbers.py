"""Parses numbers as people write them: grouped, with either decimal mark, and with scale words."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.values.spellings import phrase_from

DECIMAL_COMMA_LANGUAGES = frozenset(languages.by_language("language.decimal_comma"))
NUMBER = (
    r"(?:\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,2}(?:,\d\d)+,\d{3}(?:\.\d+)?"
    r"|(?:\d{1,3}(?:[ '’]\d{3})+|\d+)(?:[.,]\d+)?|(?<![^\W\d])\.\d+)(?![.,]?\d)"
)
POWERS = {
    "thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12,
    "quadrillion": 15, "quintillion": 18,
}  # fmt: skip
UNSPACED_POWERS = {
    "十": 1, "百": 2, "千": 3, "万": 4, "萬": 4, "億": 8, "亿": 8, "兆": 12,
    "십": 1, "백": 2, "천": 3, "만": 4, "억": 8, "조": 12,
}  # fmt: skip
# 千米 and 千克 are units, and 兆 by itself is also "mega".
UNSPACED_SCALE = (
    r"(?:[万萬][亿億]|[十百千십백천]?[万萬만億亿억]|[千천](?![米克瓦卡焦赫帕伏])"
    r"|[百백](?=\s?[\d円元원])|[兆조](?=\s?[\d円원]|ドル))"
)
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
LOWERED = str.maketrans(RAISED + "−", "0123456789--")
# "3 × 10⁸", "3*10^8", "3.0e8". Without its point or sign, "12E4" is a code.
EXPONENT = rf"[×x·*] ?10(?:⁻?[{RAISED[:-1]}]{{1,2}}|\^[-−]?\d\d?)|(?<=\d)[eE][-+]\d\d?"
SIGNED_SCALE = re.compile(rf"{UNSPACED_SCALE}|(?:{EXPONENT}|(?<=\.\d)[eE]\d\d?)(?![\d{RAISED}])")
MIN_FOREIGN_LETTERS = 5  # shorter words, such as "mil" and "bin", count only in their own language
# "1.234" and "1,234" are the only forms that can be read in two ways.
AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
DIGITS = re.compile(r"\d[\d.,]*\d")
WHOLE_NUMBER = re.compile(NUMBER)
SEARCHED_CHARS = 40
MAX_EXACT, MAX_EXACT_DIGITS = 2**53, 16


def decimal_mark(texts: Iterable[str], language: str | None) -> str:
    """The mark that a column's unambiguous numbers use, else that of the language."""
    votes = 0
    for text in texts:
        found = DIGITS.search(text, 0, SEARCHED_CHARS)
        mark = _implied_mark(found[0]) if found else None
        if found and mark and WHOLE_NUMBER.fullmatch(found[0]):
            votes += 0 if AMBIGUOUS.fullmatch(found[0]) else 1 if mark == "," else -1
    return "," if votes > 0 or (not votes and language in DECIMAL_COMMA_LANGUAGES) else "."


def read_number(digits: str, mark: str, power: int = 0, sign: int = 1) -> int | float:
    """The value of a text that NUMBER matches, times ten to the `power`."""
    if digits.isdecimal() and not power and len(digits) < MAX_EXACT_DIGITS:
        return sign * int(digits)
    if not digits.isdecimal():
        mark = mark if AMBIGUOUS.fullmatch(digits) else _implied_mark(digits) or mark
        digits = "".join(char for char in digits if char.isdecimal() or char == mark)
    amount = sign * Decimal(digits.replace(",", ".")).scaleb(power)
    return int(amount) if abs(amount) < MAX_EXACT and amount == int(amount) else float(amount)


def scale_from(text: str, start: int, language: str | None) -> str:
    """The word or sign of scale that begins at `start`, or ""."""
    found = SIGNED_SCALE.match(text, start)
    return found[0] if found else phrase_from(text, start, scale_words(language))


def power_of(scale: str, language: str | None) -> int:
    """The power of ten that a result of `scale_from` stands for."""
    if word := scale_words(language).get(scale.replace("İ", "i").lower()):
        return word
    exponent = re.search(r"(?:10\^?|[eE])([-+]?\d+)$", scale.translate(LOWERED))
    return int(exponent[1]) if exponent else sum(UNSPACED_POWERS[char] for char in scale)


@cache
def scale_words(language: str | None) -> dict[str, int]:
    """The power of each word. The language's own come first: a German "Billion" is 10¹²."""
    rows = [
        (code == language, code == "en", word, power)
        for key, power in POWERS.items()
        for code, words in languages.by_language(f"content.scales.{key}").items()
        for word in words.split("|")
        if code in ("en", language) or len(word) >= MIN_FOREIGN_LETTERS or not word.isascii()
    ]
    return {word: power for *_, word, power in sorted(rows)}


def _implied_mark(digits: str) -> str | None:
    """The decimal mark that the digits imply: the last mark, unless it repeats as a grouping."""
    last = max(digits.rfind("."), digits.rfind(","))
    if last < 0:
        return None
    return digits[last] if digits.count(digits[last]) == 1 else ".,"[digits[last] == "."]
