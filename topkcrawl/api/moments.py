"""Reads a time that a user typed."""

import re
from datetime import UTC, datetime, timedelta

from topkcrawl.errors import BadInput

UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
AGE = re.compile(r"(\d+)\s?([smhdw])(?:in|inute|our|ay|eek|econd)?s?(?: ago)?")


def read_moment(text: str, option: str) -> datetime:
    """An age, or an ISO date or time, which is UTC unless it names its zone."""
    try:
        if age := AGE.fullmatch(text.strip().lower()):
            return datetime.now(UTC) - timedelta(**{UNITS[age[2]]: int(age[1])})
        moment = datetime.fromisoformat(text.strip().upper())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise BadInput(
            f"{option} takes an age such as 7d or a time such as 2026-01-31T09:00Z, not {text!r}"
        ) from None
