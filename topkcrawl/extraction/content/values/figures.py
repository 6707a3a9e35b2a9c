"""Rewrites figures such as "3万9800" and "149€99" in the one form that the value parsers read."""

import re
from decimal import Decimal

from topkcrawl.extraction.content.values.numbers import UNSPACED_POWERS, UNSPACED_SCALE

GROUP = r"(?:\d,\d{3}|\d{1,4})"
# "3万9800", "1억 2천만"
COMPOUND = rf"(?<![\d.,])(?:{GROUP}{UNSPACED_SCALE} ?){{1,6}}{GROUP}{UNSPACED_SCALE}?(?![.,]?\d)"
# "149€99"
SPLIT_EUROS = r"(?<![\w.,])(?:\d{1,3}(?:[ .]\d{3}){1,3}|\d{1,9})€\d\d(?![\w€%]|[.,]\d)"
DASH_AS_MINUS = re.compile(r"(?:^|(?<=[^\W\d] ))–(?=\d)")
ARROW = re.compile(r"^(?:([▼↓⬇])|[▲↑⬆]) ?([-−–+])?(?=\d)")
MYRIAD = 4  # the powers from here on multiply all the smaller parts before them


def normalise_figures(text: str, language: str | None) -> str:
    if text.isascii():
        return text
    text = DASH_AS_MINUS.sub("-", text)
    # In Japanese accounts a triangle that points up marks a loss.
    if not (language == "ja" and text.startswith("▲")):
        text = ARROW.sub(lambda found: "-" if found[1] or found[2] not in (None, "+") else "", text)
    return re.sub(COMPOUND, _summed, re.sub(SPLIT_EUROS, _joined_euros, text))


def _joined_euros(found: re.Match[str]) -> str:
    return re.sub("[ .]", "", found[0]).replace("€", ".") + " €"


def _summed(found: re.Match[str]) -> str:
    """Adds up a figure such as "3万9800"."""
    # The sum is in myriads, since the other end of a range may share the word: "3～4万5000円".
    if re.search(r"[^\d,]\d$", found[0]):
        return found[0]  # "1万5" is 15,000 in speech
    total = part = number = 0
    for token in re.findall(r"\d+|\S", found[0].replace(",", "")):
        if token.isdecimal():
            number = int(token)
        elif (power := UNSPACED_POWERS[token]) < MYRIAD:
            part, number = part + number * 10**power, 0
        elif part + number:
            total, part, number = total + (part + number) * 10**power, 0, 0
        else:
            return found[0]  # "万亿" after another part
    amount = Decimal(total + part + number).scaleb(-MYRIAD)
    return f"{amount:f}万" if total else str(part + number)
