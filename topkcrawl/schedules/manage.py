"""Saves, edits, finds, pauses and resumes schedules, for the command and for the portal."""

from django.utils import timezone

from topkcrawl.errors import BadInput
from topkcrawl.schedules import runs
from topkcrawl.schedules.models import Schedule
from topkcrawl.store.database import exclusively

TIMES = ("every", "cron", "timezone")


class NameTaken(BadInput):
    pass


def named(name: str) -> Schedule | None:
    # Names that differ only in case would share a folder on some systems.
    return next((s for s in Schedule.objects.all() if s.name.casefold() == name.casefold()), None)


def save(schedule: Schedule, *, may_replace: bool) -> bool:
    """Save the schedule, due from now. Returns whether it replaced one, whose runs it keeps."""
    schedule.added_at = now = timezone.now()
    schedule.next_run_at = now if schedule.every else runs.next_tick(schedule, now)
    with exclusively("schedules"):
        if old := named(schedule.name):
            if not may_replace:
                raise NameTaken(f"a schedule named {old.name!r} exists")
            schedule.pk = old.pk
        schedule.save()
    return old is not None


def edit(schedule: Schedule) -> None:
    """Save changes to a stored schedule. A pause stays. Only new times move its next run."""
    fields = ["name", "time_cap", "arguments", "settings", *TIMES]
    with exclusively("schedules"):
        if (other := named(schedule.name)) and other != schedule:
            raise NameTaken(f"a schedule named {other.name!r} exists")
        own = Schedule.objects.filter(pk=schedule.pk)
        if not own.filter(**{name: getattr(schedule, name) for name in TIMES}).exists():
            schedule.added_at = now = timezone.now()
            own.update(added_at=now, next_run_at=runs.next_tick(schedule, now))
        own.update(**{name: getattr(schedule, name) for name in fields})


def pause(schedule: Schedule) -> None:
    """Start no more runs of the schedule. One that is under way goes on."""
    Schedule.objects.filter(pk=schedule.pk).update(paused=True)


def resume(schedule: Schedule) -> None:
    """End the pause. The runs that fell due during it are not made up for."""
    next_tick = runs.next_tick(schedule, timezone.now())
    Schedule.objects.filter(pk=schedule.pk, paused=True).update(paused=False, next_run_at=next_tick)
