"""Reads a time that a user typed."""

import re
from datetime import UTC, datetime, timedelta

from topkcrawl.errors import BadInput

DAY = 86_400
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": DAY, "w": 7 * DAY, "mo": 30 * DAY, "y": 365 * DAY}
AGE = re.compile(r"(\d+)\s?(mo|[smhdwy])(?:in|inute|our|ay|eek|econd|nth|ear)?s?(?: ago)?")
YEAR = re.compile(r"\d{4}")


def read_moment(text: str, option: str) -> datetime:
    """An age, a year, or an ISO date or time, which is UTC unless it names its zone."""
    try:
        if age := AGE.fullmatch(text.strip().lower()):
            return datetime.now(UTC) - timedelta(seconds=int(age[1]) * SECONDS[age[2]])
        if YEAR.fullmatch(text.strip()):
            return datetime(int(text), 1, 1, tzinfo=UTC)
        moment = datetime.fromisoformat(text.strip().upper())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise BadInput(
            f"{option} takes an age such as 7d or a time such as 2026-01-31T09:00Z, not {text!r}"
        ) from None
