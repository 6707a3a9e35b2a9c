"""Schedules and runs as they are shown: plain values, with no credentials."""

from typing import Any

from topkcrawl.messages import counted, masked, masked_settings
from topkcrawl.records import timestamp
from topkcrawl.schedules import runs
from topkcrawl.schedules.models import Run, Schedule, Status
from topkcrawl.schedules.timing import duration_text


def describe_all() -> list[dict[str, Any]]:
    runs.expire_lost()
    return [describe(schedule) for schedule in Schedule.objects.order_by("name")]


def describe(schedule: Schedule) -> dict[str, Any]:
    latest = list(Run.objects.filter(schedule=schedule).defer("start_urls").order_by("-pk")[:2])
    start = [masked(entry) for entry in schedule.arguments["start"]]
    return {
        "name": schedule.name,
        "every": duration_text(schedule.every) if schedule.every else None,
        "cron": schedule.cron,
        "timezone": schedule.timezone,
        "time_cap": duration_text(schedule.time_cap),
        "arguments": schedule.arguments | {"start": start},
        "settings": masked_settings(schedule.settings),
        "paused": schedule.paused,
        "next_run": None if schedule.paused else timestamp(schedule.next_run_at),
        "current_run": next((describe_run(run) for run in latest if not run.finished_at), None),
        "last_run": next((describe_run(run) for run in latest if run.finished_at), None),
    }


def describe_run(run: Run) -> dict[str, Any]:
    return {
        "status": str(run.status),
        "summary": summary(run),
        "started_at": timestamp(run.started_at),
        "finished_at": timestamp(run.finished_at) if run.finished_at else None,
        "pages": run.pages,
        "lists": run.lists,
        "error": run.error or None,
        "node": run.node or None,
        "output": run.output if run.lists or run.status == Status.OK else None,
        "log": run.log or None,
    }


def summary(run: Run) -> str:
    label = "stopped at its time cap" if run.status == Status.CAPPED else run.status
    has_counts = run.pages or run.status in (Status.OK, Status.RUNNING)
    counts = f"{counted(run.lists, 'list')} from {counted(run.pages, 'page')}" if has_counts else ""
    details = "; ".join(filter(None, [run.error, counts]))
    return label.replace("_", " ") + (f": {details}" if details else "")
