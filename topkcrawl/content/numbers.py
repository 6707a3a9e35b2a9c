"""Numbers as people write them: grouped, with either decimal mark, and with words of scale."""

import re
from collections.abc import Iterable

from price_parser.parser import parse_number

DECIMAL_COMMA_LANGUAGES = frozenset(
    "de fr es pt it ru nl pl el tr sv da nb no fi cs sk uk hu ro bg id vi".split()
)
NUMBER = (
    r"[-+−]?(?:(?:\d{1,3}(?:[ '’]\d{3})+|\d+)(?:[.,]\d+)?|\d{1,3}(?:\.\d{3})+(?:,\d+)?"
    r"|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,2}(?:,\d\d)+,\d{3}(?:\.\d+)?|\.\d+)"
)
POWERS = {
    3: "k thousand thousands tsd tausend mil mila mille тыс тысяча тысячи тысяч duizend tys tysiąc "
    "tysiące tysięcy bin ribu rb nghìn ngàn ألف الف آلاف हजार हज\u093cार ह\u095bार",
    5: "lakh lakhs lac lacs लाख",
    6: "m mn mm mln mio million millions millionen millón millones milhão milhões milione milioni "
    "млн миллион миллиона миллионов miljoen milion miliony miliona milionów milyon juta jt triệu "
    "مليون ملايين मिलियन",
    7: "cr crore crores करोड करोड\u093c करो\u095c",
    9: "b bn billion billions mrd md milliarde milliarden milliard milliards miliardo miliardi "
    "bilhão bilhões млрд миллиард миллиарда миллиардов miljard mld miliard miliardy miliarda "
    "miliardów milyar miliar tỷ tỉ مليار مليارات अरब बिलियन mil_millones mil_milhões",
    12: "t tn trillion trillions billionen billones billón trilhão trilhões трлн biljoen "
    "trilyon triliun تريليون nghìn_tỷ ngàn_tỷ लाख_करोड\u093c lakh_crore",
}
SCALES = {
    word.replace("_", " "): power for power, words in POWERS.items() for word in words.split()
}
UNSPACED_POWERS = {
    char: power
    for power, chars in {
        1: "十십",
        2: "百백",
        3: "千천",
        4: "万萬만",
        8: "億亿억",
        12: "兆조",
    }.items()
    for char in chars
}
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
            votes += {",": 1, ".": -1, None: 0}[_own_mark(found[0])]
    return "," if votes > 0 or (not votes and language in DECIMAL_COMMA_LANGUAGES) else "."


def read_number(digits: str, mark: str, scale: str | None = None) -> int | float | None:
    if not AMBIGUOUS.fullmatch(digits):
        mark = _own_mark(digits) or mark
    amount = parse_number(re.sub(r"[^\d.,]", "", digits), mark)
    if amount is None:
        return None
    amount *= 10 ** _power(scale or "")
    amount *= -1 if digits[0] in "-−" else 1
    return int(amount) if amount == int(amount) else float(amount)


def _power(scale: str) -> int:
    word = scale.translate(TURKISH_I).casefold().rstrip(".")
    return SCALES.get(word) or sum(UNSPACED_POWERS.get(char, 0) for char in word)


def _own_mark(digits: str) -> str | None:
    """The last mark is the decimal one, unless it repeats and so groups thousands."""
    marks = [char for char in digits if char in ".,"]
    if not marks:
        return None
    return marks[-1] if marks.count(marks[-1]) == 1 else {".": ",", ",": "."}[marks[-1]]
