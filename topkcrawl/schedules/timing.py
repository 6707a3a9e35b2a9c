"""Durations and time zones as people type them, and when an interval next comes due."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import available_timezones

from apscheduler.triggers.interval import IntervalTrigger
from tzlocal import get_localzone_name

from topkcrawl.errors import BadInput

UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
LONGEST = 3650 * UNITS["d"]
UNIT = r"weeks?|w|days?|d|hours?|hrs?|h|min(?:ute)?s?|m|sec(?:ond)?s?|s"
AMOUNT = rf"(\d{{1,9}}(?:\.\d{{1,9}})?) ?({UNIT}) ?"


def parse_duration(text: str, option: str) -> int:
    """The seconds in a duration such as "1d12h"."""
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
