"""Finds the times of day that a line of text names."""

import re
from datetime import time

from topkcrawl.extraction import languages
from topkcrawl.extraction.dates.days import MONTH, NUMERIC
from topkcrawl.extraction.patterns import lazy_pattern

NOON = lazy_pattern(
    rf"(?:12(?::00)?\s?)?\b{languages.regex('dates.noon')}\b(?!-\w{{3}})", re.IGNORECASE
)
HOUR_WORD = rf"{languages.regex('dates.hour')}(?!\w)"
BEFORE_A_TIME = lazy_pattern(rf"(?<!\w){languages.regex('dates.at')}\s$", re.IGNORECASE)
BEFORE_AN_END = lazy_pattern(rf"(?<!\w){languages.regex('dates.until')}:?\s$", re.IGNORECASE)
# The "9" of "January 9 - 7 pm" is a day.
BEFORE_A_DAY = lazy_pattern(rf"{MONTH}\.?\s$", re.IGNORECASE)
OTHER_ZONE = lazy_pattern(r"\s?\(?(?:UTC|GMT[+-])")


def _clock(name: str) -> str:
    return (
        rf"(?P<{name}>[0-2]?\d)(?:(?P<{name}_mark>[:.]|\s?h\s?)(?P<{name}_minute>[0-5]\d)(?::00)?)?"
        rf"(?![\d%]|[.,:/]\d)(?:\s?(?:(?P<{name}_half>[ap])\.?\s?m\b\.?|(?P<{name}_word>{HOUR_WORD})))?"
    )


TIMES = lazy_pattern(
    rf"(?<![\w:/$€£₹+#])(?<!\d[.,]){_clock('start')}"
    rf"(?:\s?(?:[-–—]|{languages.regex('dates.time_to')}\b)\s?{_clock('end')})?",
    re.IGNORECASE,
)
NOON_HOUR, FIRST_PLAIN_HOUR = 12, 10
MIN_HOUR_OF_A_WORD = 7  # "2h" and "3 horas" are how long it takes


def format_times(start: time, end: time | None = None) -> str:
    return f"{start:%H:%M}" + (f"–{end:%H:%M}" if end and end != start else "")


def times_in(text: str, language: str | None) -> list[str]:
    """The times in the text, as "19:30" or "19:30–21:00". Skips one that may be am or pm."""
    text, at = NOON.sub("12:00 pm", NUMERIC.sub("|", text)), 0
    times: list[str] = []
    while found := TIMES.search(text, at):
        before, at = text[max(0, found.start() - 20) : found.start()], found.end()
        is_bare = not any(found.group("start_minute", "start_half", "start_word"))
        if is_bare and found["end"] and BEFORE_A_DAY.search(before):
            at = found.start("end")
        elif not (BEFORE_AN_END.search(before) or OTHER_ZONE.match(text, at)):
            times += filter(None, [_read(found, language, bool(BEFORE_A_TIME.search(before)))])
    return times


def _read(found: re.Match[str], language: str | None, is_announced: bool) -> str | None:
    def is_clock(name: str) -> bool:
        mark, word = found[f"{name}_mark"], (found[f"{name}_word"] or "").lower()
        is_hour = is_announced or word == "uhr" or int(found[name] or 0) >= MIN_HOUR_OF_A_WORD
        is_marked = mark and (mark == ":" or word or is_announced or (mark != "." and is_hour))
        return bool(found[f"{name}_half"] or is_marked or (word and is_hour))

    has_end = is_clock("end")
    is_italian = language == "it" and is_announced and found.string[: found.start()][-4:] == "ore "
    if not (is_clock("start") or has_end or is_italian):
        return None
    start = _time(found, "start", found["start_half"])
    end = _time(found, "end", found["end_half"]) if has_end else None
    if not start or (has_end and not end):
        return None
    if end and found["end_half"] and not found["start_half"]:  # "7-9 pm", "11-1 pm"
        halves = filter(None, (_time(found, "start", half) for half in "ap"))
        start = max((one for one in halves if one < end), default=None)
    elif end and found["start_half"] and not found["end_half"] and end <= start:
        end = None
    elif not found["start_half"] and language in ("en", None) and not found["start_word"]:
        is_plain = found["start"].startswith("0") or start.hour >= FIRST_PLAIN_HOUR
        if not (is_plain or (end and end.hour > NOON_HOUR)):
            return None
        if end and end < start and start.hour <= NOON_HOUR:  # "10:00-2:00"
            end = None
    return format_times(start, end) if start else None


def _time(found: re.Match[str], name: str, half: str | None) -> time | None:
    hour, minute = int(found[name]), int(found[f"{name}_minute"] or 0)
    if half and hour <= NOON_HOUR:
        hour = hour % NOON_HOUR + NOON_HOUR * (half.lower() == "p")
    elif name == "end" and (hour, minute) == (24, 0):
        hour = 0
    return time(hour, minute) if hour < 24 else None
