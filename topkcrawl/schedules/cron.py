"""When a cron line next comes due. cronsim reads the line, once it is in cronsim's spelling."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from topkcrawl.errors import BadInput

NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
LONG_NAMES = (
    "january february march april june july august september october november december "
    "sunday monday tuesday wednesday thursday friday saturday"
).split()
# Each field's lowest and highest number, under the name that cronsim's errors give it.
FIELDS = {
    "minute": (0, 59),
    "hour": (0, 23),
    "day-of-month": (1, 31),
    "month": (1, 12),
    "day-of-week": (0, 7),
}
LONGEST_CLOCK_CHANGE = timedelta(hours=2)


def next_by_cron(line: str, timezone: str, after: datetime) -> datetime:
    """The line's first time after `after`, in UTC. Raises BadInput for a faulty line.

    A time that the clocks skip is put off by as long as they jump. A time that they repeat counts
    once, unless the minute or the hour begins with `*`.
    """
    fields, zone = _fields(line), ZoneInfo(timezone)
    may_repeat = fields[0].startswith("*") or fields[1].startswith("*")
    now_on_clock = after.astimezone(zone).replace(tzinfo=None)
    repeats = []
    try:
        # It gets no zone, since it would run a skipped 02:30 at 03:00, and we run it at 03:30.
        times = CronSim(" ".join(fields), now_on_clock - LONGEST_CLOCK_CHANGE)
    except CronSimError as error:
        raise _bad_field(line, str(error).removeprefix("Bad ")) from None
    for on_clock in times:
        first, second = (on_clock.replace(tzinfo=zone, fold=f).astimezone(UTC) for f in (0, 1))
        if may_repeat and second > max(first, after):
            repeats.append(second)
        if on_clock > now_on_clock and first > after:
            return min([first, *repeats])
    raise BadInput(f"--cron {line!r} names a date that never comes")


def _fields(line: str) -> list[str]:
    """The five fields, with plain numbers, three-letter names, and 7 for the end of sat-sun."""
    text = NICKNAMES.get(line.strip().lower(), line).lower()
    text = re.sub(r"(?<!\w)\+?\d{1,9}\b", lambda number: str(int(number[0])), text)
    text = re.sub(rf"\b({'|'.join(LONG_NAMES)})\b", lambda name: name[0][:3], text)
    if len(fields := text.split()) != len(FIELDS) or re.search(r"\d{10}", text):
        raise BadInput(
            f'--cron needs five fields (minute hour day month weekday), as in "0 6 * * 1", '
            f"not {line!r}"
        )
    for field, (name, (_, highest)) in zip(fields, FIELDS.items(), strict=True):
        # cronsim takes any step, so that */90 minutes would silently mean hourly.
        if any(int(step) > highest + 1 for step in re.findall(r"/(\d+)", field)):
            raise _bad_field(line, name)
    fields[-1] = re.sub(r"\b(?!0-|sun-)(\w+)-(0|sun)\b", r"\1-7", fields[-1])
    return fields


def _bad_field(line: str, name: str) -> BadInput:
    lowest, highest = FIELDS[name]
    or_never = ", or names a date that never comes" if name == "day-of-month" else ""
    return BadInput(f"--cron {line!r} has no valid {name} ({lowest} to {highest}){or_never}")
