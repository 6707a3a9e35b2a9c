"""Describes schedules and their runs for the operator's pages."""

import re

from topkcrawl.alerts import manage as alerts
from topkcrawl.alerts.models import Alert
from topkcrawl.local.clients.problems import explained
from topkcrawl.messages import counted
from topkcrawl.portal.forms import sentence
from topkcrawl.portal.responses import Data
from topkcrawl.schedules import overview, runs, timing
from topkcrawl.schedules.models import Run, Schedule, Status
from topkcrawl.store.lists import lists_at
from topkcrawl.store.models import StoredList

INTERVALS = {60: "minute", 900: "15 minutes", 3600: "hour", 21_600: "6 hours", 86_400: "day"}
INTERVALS |= {604_800: "week"}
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


def all_schedules() -> Data:
    runs.expire_lost()
    found = Schedule.objects.order_by("name")
    return {"has_runner": runs.has_daemon(), "schedules": list(map(schedule_data, found))}


def schedule_data(schedule: Schedule) -> Data:
    described, alert = overview.describe(schedule), Alert.of_schedule(schedule.name)
    first, *others = schedule.arguments["start"]
    stored = None if others or not first.startswith("http") else lists_at(first).first()
    if not stored and len(pages := runs.pages_with_lists(schedule, 1)) == 1:  # past a redirect
        stored = lists_at(pages.pop()).first()
    return described | {
        "id": schedule.pk,
        "when": timing_text(schedule),
        "now": described["current_run"] and _result_text(described["current_run"]),
        "last_result": described["last_run"] and _result_text(described["last_run"]),
        "alert": alert and alerts.describe(alert),
        "list": stored and stored.pk,
    }


def run_data(run: Run) -> Data:
    """A finished run, with the id of each list that it found, if that is shown."""
    described = overview.describe_run(run)
    shown = StoredList.objects.filter(addresses__id__in=[each["id"] for each in run.found])
    ids = dict(shown.values_list("addresses__id", "pk"))
    found = [each | {"list": ids.get(each["id"])} for each in run.found]
    own = {"id": run.pk, "result": _result_text(described), "found": found, "failed": run.failed}
    return described | own


def timing_text(schedule: Schedule) -> str:
    if schedule.every:
        return f"every {INTERVALS.get(schedule.every) or timing.duration_text(schedule.every)}"
    daily = time_of_day(schedule)
    return f"every day at {daily}" if daily else f"by the cron line {schedule.cron}"


def time_of_day(schedule: Schedule) -> str | None:
    """The time of a schedule that runs once a day."""
    daily = re.fullmatch(r"(\d+) (\d+) \* \* \*", schedule.cron or "")
    return f"{int(daily[2]):02}:{int(daily[1]):02}" if daily else None


def _result_text(run: Data) -> str:
    counts = f"{counted(run['lists'], 'list')} on {counted(run['pages'], 'page')}"
    error = sentence(explained(run["error"])) if run["error"] else ""
    return RESULTS[run["status"]].format(counts=counts, error=error)
