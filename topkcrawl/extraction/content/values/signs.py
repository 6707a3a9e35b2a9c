"""Reads the ways of writing a negative amount whose meaning depends on the column: "(315)"."""

import re

from topkcrawl.extraction.content.values.measures import measures_in

BRACKETED = re.compile(r"([^\d()]{0,4})[(（]([^()]{0,5}\d[^()]{0,20})[)）]([^\d()]{0,12})")
ARROW = re.compile(r"([▼▽▾↓⬇🔻])|([▲△▴↑⬆🔺])")
LOOSE_MINUS = re.compile(r"[-–−] (\D{0,3}\d.*)|(.*\d ?%?) ?[-−]")  # "- 5", "315-"
SIGNED = re.compile(r"\D{0,4}[-−–+]\D{0,3}\d")
MONEY_SIGN = re.compile("[$€£¥₹]")
MARKS = re.compile(r"[(（▼▽▾↓⬇🔻▲△▴↑⬆🔺]|^[-–−] |[-−]$")


def is_change(text: str, label: str) -> bool:
    """Whether an arrow is the figure's own sign. Beside a revenue or a rate, it is the trend."""
    measures = measures_in(label)
    return "change" in measures or ("%" in text + label and "rate" not in measures) or not label


def with_plain_signs(texts: list[str], label: str, language: str | None) -> list[str]:
    """A column's texts with "-" for each minus. A mark that is left gives its text no value."""
    if not any(map(MARKS.search, texts)):
        return texts
    measures = measures_in(label)
    unmarked = [text for text in texts if not MARKS.search(text) and any(map(str.isdigit, text))]
    has_signs = any(map(SIGNED.match, unmarked))
    is_account = bool(measures & {"change", "result"})
    has_falls = any(found[1] for found in map(ARROW.search, texts) if found)

    def plain(text: str) -> str:
        if found := BRACKETED.fullmatch(text):
            inner = "".join(found.groups())
            is_amount = "%" in text or "money" in measures or MONEY_SIGN.search(text + label)
            if SIGNED.match(inner) or not (unmarked or is_account or is_amount):
                return inner  # as in a column of votes: "(2.9M)"
            is_loss = is_account or (is_amount and unmarked and "price" not in measures)
            return f"-{inner}" if is_loss and not has_signs else text
        if found := ARROW.search(text):
            inner = ARROW.sub("", text).strip("\ufe0f ")
            # In Japanese accounts a triangle that points up marks a loss.
            if language == "ja" and found[0] in "▲△" and not has_falls:
                return f"-{inner}" if unmarked and not has_signs else text
            if found[2] or SIGNED.match(inner):
                return inner
            return f"-{inner}" if is_change(text, label) else text
        if (found := LOOSE_MINUS.fullmatch(text)) and (is_account or "%" in text):
            return f"-{found[1] or found[2]}"
        return text

    return list(map(plain, texts))
