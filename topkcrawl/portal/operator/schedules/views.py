"""The operator's schedules: adding, running, pausing and removing them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from topkcrawl.alerts import manage as alerts
from topkcrawl.alerts.models import Alert
from topkcrawl.errors import BadInput
from topkcrawl.portal.access import for_operators
from topkcrawl.portal.actions import ask, done, must_ask
from topkcrawl.portal.forms import sentence
from topkcrawl.portal.operator.schedules import watching
from topkcrawl.portal.operator.schedules.forms import ScheduleForm
from topkcrawl.portal.operator.schedules.wording import result_of, timing_of
from topkcrawl.portal.responses import Data, answer
from topkcrawl.portal.visitors import Visitor
from topkcrawl.schedules import manage, runs
from topkcrawl.schedules.models import Schedule, Status
from topkcrawl.schedules.overview import describe
from topkcrawl.schedules.timing import parse_timezone
from topkcrawl.store.reading import lists_at


@for_operators
def schedules(request: HttpRequest) -> HttpResponse:
    initial = {"depth": 0, "when": "6h", "timezone": local_zone(request), "time_cap": "1h"}
    form = ScheduleForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            manage.save(schedule := form.schedule(), may_replace=False)
        except manage.NameTaken as error:
            form.add_error("name", sentence(error))
        else:
            messages.success(request, f"Added “{schedule.name}”, to run {timing_of(schedule)}.")
            return redirect(f"{reverse('schedules')}#schedule-{schedule.pk}")
    return answer(request, "operator/schedules.html", all_schedules(), form=form)


def all_schedules() -> Data:
    runs.expire_lost()
    return {
        "has_runner": runs.has_daemon(),
        "schedules": [shown(schedule) for schedule in Schedule.objects.order_by("name")],
    }


def local_zone(request: HttpRequest) -> str:
    """The operator's area's, else this machine's."""
    if area := Visitor.of(request).area:
        return area.timezone
    try:
        return parse_timezone(None)
    except BadInput:
        return "UTC"


def shown(schedule: Schedule) -> Data:
    described, alert = describe(schedule), Alert.of_schedule(schedule.name)
    first, *others = schedule.arguments["start"]
    stored = None if others or not first.startswith("http") else lists_at(first).first()
    return described | {
        "id": schedule.pk,
        "when": timing_of(schedule),
        "now": result_of(described["current_run"]),
        "last_result": result_of(described["last_run"]),
        "alert": alert and alerts.describe(alert),
        "list": stored and stored.pk,
    }


@require_POST
@for_operators
def change_schedule(request: HttpRequest, schedule_id: int) -> HttpResponse:
    page, action = reverse("schedules"), request.POST.get("action")
    if not (schedule := Schedule.objects.filter(pk=schedule_id).first()):
        return done(request, "That schedule has been removed already.", page, messages.INFO)
    name = f"“{schedule.name}”"
    if action == "run":
        if not runs.has_daemon():
            message = f"{name} was not started, since nothing runs schedules now."
            return done(request, message, page, messages.ERROR)
        is_begun = runs.begin(schedule, Status.QUEUED, is_manual=True)
        return done(
            request, f"Started {name}." if is_begun else f"{name} is running already.", page
        )
    if action == "pause":
        manage.pause(schedule)
        return done(request, f"Paused {name}. It will not run by itself until resumed.", page)
    if action == "resume":
        manage.resume(schedule)
        return done(request, f"Resumed {name}.", page)
    if action == "remove":
        return _remove(request, schedule)
    if action == "remove_alert":
        return _remove_alert(request, schedule)
    return done(request, "Choose run, pause, resume or remove.", page, messages.ERROR)


def _remove(request: HttpRequest, schedule: Schedule) -> HttpResponse:
    page, name = reverse("schedules"), f"“{schedule.name}”"
    if must_ask(request):
        lost = "alert and its past results" if Alert.of_schedule(schedule.name) else "past results"
        consequence = f"Its {lost} go with it, and a run under way stops. Its lists stay."
        return ask(request, f"Remove the schedule {name}?", consequence, "Remove", page)
    watching.remove(schedule)
    return done(request, f"Removed {name}. Its lists stay.", page)


def _remove_alert(request: HttpRequest, schedule: Schedule) -> HttpResponse:
    page, name = reverse("schedules"), f"“{schedule.name}”"
    if not (alert := Alert.of_schedule(schedule.name)):
        return done(request, f"{name} has no alert.", page, messages.INFO)
    if must_ask(request):
        consequence = f"No more changes are sent to {alerts.describe(alert)['to']}."
        return ask(request, f"Remove the alert of {name}?", consequence, "Remove", page)
    alert.delete()
    return done(request, f"Removed the alert of {name}. The schedule stays.", page)
