"""The life of a run in the store, which is all that daemons, commands and jobs share.

A schedule has one unfinished run at most. Whoever is in charge of that run keeps renewing its
lease. Without that it counts as lost, and a job that finds its run over stops.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from topkcrawl.crawl.stats import MAX_NAMED
from topkcrawl.messages import masked
from topkcrawl.records import Json
from topkcrawl.schedules.cron import next_by_cron
from topkcrawl.schedules.models import Daemon, Run, Schedule, Status
from topkcrawl.schedules.timing import next_by_interval
from topkcrawl.store.lease import Lease

LEASE = Lease("leased_until", timedelta(seconds=60))
DAEMON_LEASE = Lease("leased_until", timedelta(seconds=10))
RETRY_AFTER = timedelta(seconds=15)
RUNS_KEPT = 200
STAND_IN = "portal-"  # begins the name of a timer that leaves the runs to any real daemon


def next_tick(schedule: Schedule, after: datetime) -> datetime:
    if schedule.every:
        return next_by_interval(schedule.every, schedule.added_at, after)
    return next_by_cron(schedule.cron or "", schedule.timezone, after)


def unfinished(**conditions: Any) -> QuerySet[Run]:
    return Run.objects.filter(finished_at=None, **conditions)


def unfinished_jobs() -> list[str]:
    return list(unfinished().values_list("job", flat=True))


def begin(schedule: Schedule, status: Status, *, is_manual: bool) -> Run | None:
    """Create a run of the schedule. Returns None while another is under way."""
    try:
        with transaction.atomic():
            run = Run.objects.create(
                schedule=schedule,
                status=status,
                is_manual=is_manual,
                started_at=timezone.now(),
                leased_until=LEASE.end(),
            )
    except IntegrityError:
        return None
    history = Run.objects.filter(schedule=schedule).order_by("-pk")
    Run.objects.filter(pk__in=list(history.values_list("pk", flat=True)[RUNS_KEPT:])).delete()
    return run


def begin_due() -> list[Schedule]:
    """Queue one run of each due schedule, however many it missed. Returns those skipped."""
    now, skipped = timezone.now(), []
    active = Schedule.objects.filter(paused=False)
    for schedule in active.filter(next_run_at__lte=now).order_by("next_run_at"):
        unchanged = active.filter(pk=schedule.pk, next_run_at=schedule.next_run_at)
        with transaction.atomic():
            # Of several daemons, the one that moves the date on has the tick.
            has_tick = unchanged.update(next_run_at=next_tick(schedule, now))
            if has_tick and not begin(schedule, Status.QUEUED, is_manual=False):
                skipped.append(schedule)
    return skipped


def retry_soon(run: Run) -> None:
    soon = timezone.now() + RETRY_AFTER
    Schedule.objects.filter(runs=run, next_run_at__gt=soon).update(next_run_at=soon)


def finish(runs: QuerySet[Run], status: Status, error: str = "", **fields: Any) -> bool:
    ending = {"status": status, "error": masked(error), "finished_at": timezone.now()}
    return bool(runs.update(start_urls=[], **ending, **fields))


def add_findings(run: Run, found: list[Json], failed: list[Json]) -> None:
    """Add to what the run has found and failed at. Each node of a shared run adds its own."""
    own = Run.objects.filter(pk=run.pk)
    with transaction.atomic():
        if row := own.select_for_update().first():
            own.update(
                found=(row.found + found)[:MAX_NAMED], failed=(row.failed + failed)[:MAX_NAMED]
            )


def pages_with_lists(schedule: Schedule, last_runs: int) -> set[str]:
    """Where the schedule's last runs found lists. A redirect may lead each to another page."""
    fruitful = Run.objects.filter(schedule=schedule, lists__gt=0).exclude(finished_at=None)
    findings = fruitful.order_by("-pk").values_list("found", flat=True)[:last_runs]
    return {each["url"] for found in findings for each in found}


def expire_lost() -> None:
    if (silent := LEASE.free(unfinished())).exists():
        finish(silent, Status.LOST, "its daemon, node or job went away")


def announce_daemon(name: str) -> None:
    if not DAEMON_LEASE.renew(Daemon.objects.filter(pk=name)):
        DAEMON_LEASE.free(Daemon.objects.all()).delete()
        Daemon.objects.create(pk=name, leased_until=DAEMON_LEASE.end())


def has_daemon() -> bool:
    """Whether a daemon is running, or a portal that stands in for one."""
    return _live_daemons().exists()


def has_real_daemon() -> bool:
    return _live_daemons().exclude(id__startswith=STAND_IN).exists()


def _live_daemons() -> QuerySet[Daemon]:
    return DAEMON_LEASE.held(Daemon.objects.all())
