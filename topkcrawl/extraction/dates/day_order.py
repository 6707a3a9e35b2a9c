"""Reads a day such as 8/1/2027 in the order that the other days of its page show."""

import re
from collections.abc import Iterable

SLASHED = re.compile(r"(?<![\d/])(\d\d?)/(\d\d?)/(\d{4}|\d\d)(?![\d/])")
MONTHS = 12


def is_month_first(texts: Iterable[str]) -> bool | None:
    """Whether these texts' slashed days put the month first. None if unknown or mixed."""
    pairs = ((int(day[1]), int(day[2])) for text in texts for day in SLASHED.finditer(text))
    orders = {first <= MONTHS for first, second in pairs if (first > MONTHS) != (second > MONTHS)}
    return orders.pop() if len(orders) == 1 else None


def with_iso_days(text: str, *, month_first: bool | None) -> str:
    def iso(found: re.Match[str]) -> str:
        month, day = (found[1], found[2]) if month_first else (found[2], found[1])
        return f"{found[3] if len(found[3]) == 4 else '20' + found[3]}-{month:0>2}-{day:0>2}"

    return text if month_first is None else SLASHED.sub(iso, text)
