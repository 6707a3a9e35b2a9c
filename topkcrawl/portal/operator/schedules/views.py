"""The operator's schedules: showing, adding, editing, running, pausing and removing them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from topkcrawl.alerts import manage as alerts
from topkcrawl.alerts.models import Alert
from topkcrawl.crawl.stats import MAX_NAMED
from topkcrawl.errors import BadInput
from topkcrawl.portal.forms import errors_shown_in, posted
from topkcrawl.portal.operator.schedules.details import (
    all_schedules,
    run_data,
    schedule_data,
    timing_text,
)
from topkcrawl.portal.operator.schedules.forms import ScheduleForm
from topkcrawl.portal.pagination import paginate
from topkcrawl.portal.responses import confirm, error_page, go_back, must_confirm, respond
from topkcrawl.portal.visitors import Visitor
from topkcrawl.schedules import manage, runs, timing
from topkcrawl.schedules.models import Run, Schedule, Status
from topkcrawl.store.database import exclusively

PAGE = "/operator/schedules"
RUNS_ON_A_PAGE = 10
ALREADY_REMOVED = "That schedule has been removed already."


def schedules(request: HttpRequest) -> HttpResponse:
    initial = {"depth": 0, "when": "6h", "timezone": local_zone(request), "time_cap": "1h"}
    form = ScheduleForm(posted(request), initial=initial)
    if form.is_valid():
        with errors_shown_in(form, "name"):
            manage.save(schedule := form.filled(Schedule()), may_replace=False)
            messages.success(request, f"Added “{schedule.name}”, to run {timing_text(schedule)}.")
            return redirect(f"{PAGE}#schedule-{schedule.pk}")
    return respond(request, "operator/schedules.html", all_schedules(), form=form)


def schedule_page(request: HttpRequest, schedule_id: int) -> HttpResponse:
    schedule = Schedule.objects.filter(pk=schedule_id).first()
    if request.method == "POST":
        return _change(request, schedule) if schedule else _gone(request, ALREADY_REMOVED)
    if not schedule:
        return error_page(request, 404, "There is no such schedule. It may have been removed.")
    runs.expire_lost()
    past = Run.objects.filter(schedule=schedule).exclude(finished_at=None).order_by("-pk")
    on_page, pages = paginate(request, past, RUNS_ON_A_PAGE)
    data = {"schedule": schedule_data(schedule), "has_runner": runs.has_daemon()}
    data |= {"runs": list(map(run_data, on_page)), "pages": pages}
    return respond(request, "operator/schedule.html", data, most_named=MAX_NAMED)


def edit_schedule(request: HttpRequest, schedule_id: int) -> HttpResponse:
    schedule = get_object_or_404(Schedule, pk=schedule_id)
    form, name = ScheduleForm.about(schedule, posted(request)), schedule.name
    if form.is_valid():
        with errors_shown_in(form, "name"), exclusively("watching"):
            manage.edit(form.filled(schedule))
            if alert := Alert.of_schedule(name):  # which belongs to it by that name
                if Alert.named(schedule.name) not in (None, alert):
                    raise BadInput(f"an alert named {schedule.name!r} exists")
                Alert.objects.filter(pk=alert.pk).update(name=schedule.name)
            saved = f"Saved “{schedule.name}”, to run {timing_text(schedule)}."
            messages.success(request, f"{saved} It stays paused." if schedule.paused else saved)
            return redirect("change_schedule", schedule_id)
    page = {"schedule": {"id": schedule_id, "name": name}, "form": form}
    return render(request, "operator/schedule_edit.html", page)


def _gone(request: HttpRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect(PAGE)


def _change(request: HttpRequest, schedule: Schedule) -> HttpResponse:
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
            return _gone(request, f"Removed {name}. Its lists stay.")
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
