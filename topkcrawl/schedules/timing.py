"""Durations, time zones and cron lines as people type them, and when each next comes due."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger
from apscheduler.triggers.interval import IntervalTrigger
from tzlocal import get_localzone_name

from topkcrawl.errors import BadInput

UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
LONGEST = 3650 * UNITS["d"]
UNIT = r"weeks?|w|days?|d|hours?|hrs?|h|min(?:ute)?s?|m|sec(?:ond)?s?|s"
AMOUNT = rf"(\d{{1,9}}(?:\.\d{{1,9}})?) ?({UNIT}) ?"

MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday"
# A field's name, its lowest and highest number, and the words for those from the lowest on.
FIELDS = (
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day of the month", 1, 31, ""),
    ("month", 1, 12, MONTHS),
    ("day of the week", 0, 7, WEEKDAYS),
)
NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


def parse_duration(text: str, option: str) -> int:
    """In seconds."""
    typed = " ".join(text.lower().split())
    if re.fullmatch(f"(?:{AMOUNT})+", typed):
        units = UNITS | {"w": 7 * UNITS["d"]}
        seconds = sum(float(count) * units[unit[0]] for count, unit in re.findall(AMOUNT, typed))
        if 1 <= seconds <= LONGEST:
            return round(seconds)
    raise BadInput(f"{option} must be from 1s to 3650d, as in 30m, 6h or 1d12h, not {text!r}")


def duration_text(seconds: int) -> str:
    parts = []
    for unit, length in UNITS.items():
        count, seconds = divmod(seconds, length)
        parts += [f"{count}{unit}"] if count else []
    return "".join(parts) or "0s"


def parse_timezone(text: str | None) -> str:
    """The zone's proper name; with no text, this machine's."""
    zones = {name.lower(): name for name in available_timezones()}
    if text is None:
        try:
            return zones[(get_localzone_name() or "UTC").lower()]
        except (KeyError, ValueError):
            raise BadInput("cannot tell this machine's time zone; give --timezone") from None
    if zone := zones.get(text.strip().lower().replace(" ", "_")):
        return zone
    raise BadInput(f"{text!r} is not a time zone; use a name such as Asia/Kolkata or UTC")


def next_by_interval(seconds: int, first: datetime, after: datetime) -> datetime:
    trigger = IntervalTrigger(seconds=seconds, start_date=first, timezone=UTC)
    due: datetime = trigger.get_next_fire_time(None, after + timedelta(milliseconds=1))
    return due


def next_by_cron(line: str, timezone: str, after: datetime) -> datetime:
    """APScheduler's own reader counts weekdays from Monday and wants both day fields to match."""
    fields = NICKNAMES.get(line.strip().lower(), line).lower().split()
    if len(fields) != len(FIELDS):
        raise BadInput(
            f'--cron needs five fields (minute hour day month weekday), as in "0 6 * * 1", '
            f"not {line!r}"
        )
    minutes, hours, days, months, weekdays = (
        _numbers(text, *field) for text, field in zip(fields, FIELDS, strict=True)
    )
    zone = ZoneInfo(timezone)
    times = {"minute": _listed(minutes), "hour": _listed(hours), "month": _listed(months)}
    by_date = {"day": _listed(days)}
    by_weekday = {"day_of_week": _listed({(day - 1) % 7 for day in weekdays})}
    needs_both = fields[2].startswith("*") or fields[4].startswith("*")
    choices = [by_date | by_weekday] if needs_both else [by_date, by_weekday]
    if min(days) > max(_longest(month) for month in months):
        choices = [choice for choice in choices if "day" not in choice]
    if not choices:
        raise BadInput(f"--cron {line!r} names a date that never comes")
    trigger = OrTrigger([CronTrigger(**times, **choice, timezone=zone) for choice in choices])
    while True:
        moment = (after.astimezone(UTC) + timedelta(milliseconds=1)).astimezone(zone)
        after = trigger.get_next_fire_time(None, moment)
        # When clocks go back, a fixed time of day comes twice and counts once.
        if not after.fold or fields[0].startswith("*") or fields[1].startswith("*"):
            return after.astimezone(UTC)


def _longest(month: int) -> int:
    return 29 if month == 2 else 30 if month in (4, 6, 9, 11) else 31


def _listed(numbers: set[int]) -> str:
    return ",".join(map(str, sorted(numbers)))


def _numbers(text: str, name: str, low: int, high: int, words: str) -> set[int]:
    named = {
        spelling: number
        for number, word in enumerate(words.split(), low)
        for spelling in (word, word[:3])
    }
    numbers: set[int] = set()
    for part in text.split(","):
        span, slash, step = part.partition("/")
        try:
            ends = [low, high] if span == "*" else [int(named.get(e, e)) for e in span.split("-")]
            first, last = ends if len(ends) > 1 else (ends[0], high if slash else ends[0])
            if words == WEEKDAYS and last == 0 < first:  # as in sat-sun
                last = 7
            stride = int(step) if slash else 1
            if not (low <= first <= last <= high and 1 <= stride <= high + 1):
                raise ValueError
        except ValueError:
            raise BadInput(f"--cron: {part!r} is no valid {name} ({low} to {high})") from None
        numbers.update(range(first, last + 1, stride))
    return numbers
