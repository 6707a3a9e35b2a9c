"""Finds the time that a title names."""

import re
from collections.abc import Iterator, Sequence

from topkcrawl.extraction.dates.years import DECADE, RECENT, YEAR_SPAN
from topkcrawl.extraction.title.mentions import NEVER_BEFORE
from topkcrawl.extraction.title.tokens import Tokens

YEAR = re.compile(rf"{RECENT}\b")  # not the start of a decade, such as "1990s"
POSSESSIVE_YEAR = re.compile(r"(?<=\d{4})['’]s$")
ORDINAL = re.compile(r"\d\d?(?:st|nd|rd|th|e|\.)?|x[xvi]+e?")


def read_time(titles: Sequence[Tokens]) -> str | None:
    """The latest date in the titles, since one is often left stale; else a period like "ever"."""
    dates = [date for tokens in titles for date in _dates(tokens)]
    if dates:
        return max(dates, key=lambda date: YEAR.findall(date)[:1])
    return next(filter(None, map(_period, titles)), None)


def _dates(tokens: Tokens) -> Iterator[str]:
    for position, token in enumerate(tokens):
        before, after = tokens.at(position - 1), tokens.at(position + 1)
        is_amount = before.word in NEVER_BEFORE or (before.tag == "approx" and after.tag != "break")
        if is_amount or before.tag == after.tag == "quote":
            continue
        if token.tag == "year" or YEAR_SPAN.fullmatch(token.word) or DECADE.fullmatch(token.word):
            date = (
                tokens.verbatim(_date_start(tokens, position), _date_stop(tokens, position)) or ""
            )
            yield POSSESSIVE_YEAR.sub("", date)


def _period(tokens: Tokens) -> str | None:
    for position, token in enumerate(tokens):
        previous = tokens.at(position - 1)
        if "period" in token.classes and (
            tokens.lexicon.numberless or not _is_adverb(tokens, position)
        ):
            return token.text
        if "era" in token.classes and ORDINAL.fullmatch(previous.word) and previous.tag != "number":
            return tokens.text[previous.start : token.end]
        if "era" in token.classes and _follows_preposition(tokens, position):
            return token.text
        if "month" in token.classes and token.tag == "month":
            if previous.tag in ("in", "of", "preposition"):
                return token.text
            if previous.tag == "single":
                return tokens.text[previous.start : token.end]
    return None


def _date_stop(tokens: Tokens, year: int) -> int:
    """The position after a date that starts with its year, as "2024年3月" does."""
    stop = year + 1
    if tokens.lexicon.head == "final" and "dated" in tokens.at(stop).classes:
        stop += 1
        while tokens.at(stop).tag == "number" and "dated" in tokens.at(stop + 1).classes:
            stop += 2
    return stop


def _date_start(tokens: Tokens, year: int) -> int:
    start = year
    if tokens.lexicon.head == "run" and "dated" in tokens.at(start - 1).classes:
        start -= 1  # "tuần 2 năm 2020"
        while tokens.at(start - 1).tag == "number" and "dated" in tokens.at(start - 2).classes:
            start -= 2
        return start if start < year - 1 else year
    if tokens.at(start - 1).word in (".", "de") and "month" in tokens.at(start - 2).classes:
        start -= 2
    elif tokens.at(start - 1).word == "," and "month" in tokens.at(start - 3).classes:
        start -= 3
    elif not tokens.at(start - 1).classes.isdisjoint(("month", "season")):
        start -= 1
    is_day = "month" in tokens[start].classes and tokens.at(start - 1).tag == "number"
    return start - is_day


def _is_adverb(tokens: Tokens, position: int) -> bool:
    """Whether a word such as "ever" is only an adverb. After a superlative it is a time."""
    return " " not in tokens[position].word and not any(
        token.tag in ("best", "most", "superlative", "top") for token in tokens[:position]
    )


def _follows_preposition(tokens: Tokens, position: int) -> bool:
    """Whether it closes "of the year" or "in history", unlike "of history lessons"."""
    before = position - 1 - (tokens.at(position - 1).tag == "article")
    ends = tokens.at(position + 1).tag in ("break", ",", "preposition", "clause", "in")
    genitive = tokens.lexicon.code == "ru" and tokens.at(position - 1).tag in ("noun", "plural")
    return ends and (genitive or tokens.at(before).tag in ("of", "in"))
