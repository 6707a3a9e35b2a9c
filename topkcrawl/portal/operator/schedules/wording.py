"""A schedule's timing and its runs, in words for the operator's pages."""

import re
from typing import Any

from topkcrawl.local.clients.problems import explained
from topkcrawl.messages import counted
from topkcrawl.portal.forms import sentence
from topkcrawl.portal.operator.schedules.forms import INTERVALS
from topkcrawl.schedules.models import Schedule, Status
from topkcrawl.schedules.timing import duration_text

RESULTS: dict[str, str] = {
    Status.QUEUED: "About to start.",
    Status.WAITING: "About to start.",
    Status.RUNNING: "Running: {counts} so far.",
    Status.OK: "Found {counts}.",
    Status.CAPPED: "Ran out of time, with {counts}.",
    Status.STOPPED: "Stopped before its end.",
    Status.FAILED: "Failed. {error}",
    Status.NODE_DOWN: "No machine could take it. {error}",
    Status.LOST: "Broke off, as after a crash or a power cut.",
}


def timing_of(schedule: Schedule) -> str:
    if schedule.every:
        return f"every {INTERVALS.get(schedule.every) or duration_text(schedule.every)}"
    if daily := re.fullmatch(r"(\d+) (\d+) \* \* \*", schedule.cron or ""):
        return f"every day at {int(daily[2]):02}:{int(daily[1]):02}"
    return f"by the cron line {schedule.cron}"


def result_of(run: dict[str, Any] | None) -> str | None:
    """`run` is as `describe_run` gives it."""
    if not run:
        return None
    counts = f"{counted(run['lists'], 'list')} on {counted(run['pages'], 'page')}"
    error = sentence(explained(run["error"])) if run["error"] else ""
    return RESULTS[run["status"]].format(counts=counts, error=error)
