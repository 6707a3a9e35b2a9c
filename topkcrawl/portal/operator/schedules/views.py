"""The operator's schedules: showing, adding, running, pausing and removing them."""

import re

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from topkcrawl.alerts import manage as alerts
from topkcrawl.alerts.models import Alert
from topkcrawl.errors import BadInput
from topkcrawl.local.clients.problems import explained
from topkcrawl.messages import counted
from topkcrawl.portal.forms import errors_shown_in, posted, sentence
from topkcrawl.portal.operator.schedules.forms import INTERVALS, ScheduleForm
from topkcrawl.portal.responses import Data, confirm, go_back, must_confirm, respond
from topkcrawl.portal.visitors import Visitor
from topkcrawl.schedules import manage, overview, runs, timing
from topkcrawl.schedules.models import Schedule, Status
from topkcrawl.store.database import exclusively
from topkcrawl.store.lists import lists_at

PAGE = "/operator/schedules"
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


def schedules(request: HttpRequest) -> HttpResponse:
    initial = {"depth": 0, "when": "6h", "timezone": local_zone(request), "time_cap": "1h"}
    form = ScheduleForm(posted(request), initial=initial)
    if form.is_valid():
        with errors_shown_in(form, "name"):
            manage.save(schedule := form.schedule(), may_replace=False)
            messages.success(request, f"Added “{schedule.name}”, to run {timing_text(schedule)}.")
            return redirect(f"{PAGE}#schedule-{schedule.pk}")
    return respond(request, "operator/schedules.html", all_schedules(), form=form)


def change_schedule(request: HttpRequest, schedule_id: int) -> HttpResponse:
    if not (schedule := Schedule.objects.filter(pk=schedule_id).first()):
        return go_back(request, "That schedule has been removed already.", PAGE, messages.INFO)
    name, alert = f"“{schedule.name}”", Alert.of_schedule(schedule.name)
    match request.POST.get("action"):
        case "run" if not runs.has_daemon():
            message = f"{name} was not started, since nothing runs schedules now."
            return go_back(request, message, PAGE, messages.ERROR)
        case "run":
            is_begun = runs.begin(schedule, Status.QUEUED, is_manual=True)
            message = f"Started {name}." if is_begun else f"{name} is running already."
            return go_back(request, message, PAGE)
        case "pause":
            manage.pause(schedule)
            return go_back(
                request, f"Paused {name}. It will not run by itself until resumed.", PAGE
            )
        case "resume":
            manage.resume(schedule)
            return go_back(request, f"Resumed {name}.", PAGE)
        case "remove" if must_confirm(request):
            lost = "alert and its past results" if alert else "past results"
            consequence = f"Its {lost} go with it, and a run under way stops. Its lists stay."
            return confirm(request, f"Remove the schedule {name}?", consequence, "Remove", PAGE)
        case "remove":
            with exclusively("watching"):  # a job that finds its run gone stops by itself
                Schedule.objects.filter(pk=schedule.pk).delete()
            return go_back(request, f"Removed {name}. Its lists stay.", PAGE)
        case "remove_alert" if alert and must_confirm(request):
            consequence = f"No more changes are sent to {alerts.describe(alert)['to']}."
            return confirm(request, f"Remove the alert of {name}?", consequence, "Remove", PAGE)
        case "remove_alert" if alert:
            alert.delete()
            return go_back(request, f"Removed the alert of {name}. The schedule stays.", PAGE)
        case "remove_alert":
            return go_back(request, f"{name} has no alert.", PAGE, messages.INFO)
    return go_back(request, "Choose run, pause, resume or remove.", PAGE, messages.ERROR)


def local_zone(request: HttpRequest) -> str:
    """The time zone of the operator's area, or else of this machine."""
    try:
        return area.timezone if (area := Visitor.of(request).area) else timing.parse_timezone(None)
    except BadInput:
        return "UTC"


def all_schedules() -> Data:
    runs.expire_lost()
    found = Schedule.objects.order_by("name")
    return {"has_runner": runs.has_daemon(), "schedules": list(map(schedule_data, found))}


def schedule_data(schedule: Schedule) -> Data:
    described, alert = overview.describe(schedule), Alert.of_schedule(schedule.name)
    first, *others = schedule.arguments["start"]
    stored = None if others or not first.startswith("http") else lists_at(first).first()
    return described | {
        "id": schedule.pk,
        "when": timing_text(schedule),
        "now": described["current_run"] and _result_text(described["current_run"]),
        "last_result": described["last_run"] and _result_text(described["last_run"]),
        "alert": alert and alerts.describe(alert),
        "list": stored and stored.pk,
    }


def timing_text(schedule: Schedule) -> str:
    if schedule.every:
        return f"every {INTERVALS.get(schedule.every) or timing.duration_text(schedule.every)}"
    if daily := re.fullmatch(r"(\d+) (\d+) \* \* \*", schedule.cron or ""):
        return f"every day at {int(daily[2]):02}:{int(daily[1]):02}"
    return f"by the cron line {schedule.cron}"


def _result_text(run: Data) -> str:
    counts = f"{counted(run['lists'], 'list')} on {counted(run['pages'], 'page')}"
    error = sentence(explained(run["error"])) if run["error"] else ""
    return RESULTS[run["status"]].format(counts=counts, error=error)
