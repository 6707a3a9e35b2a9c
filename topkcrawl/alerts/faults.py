"""Stale lists and failing schedules. An alert tells each once, until it has recovered."""

from collections.abc import Iterator
from typing import NamedTuple

from topkcrawl.alerts.models import Alert, ToldFault
from topkcrawl.alerts.scope import Scope
from topkcrawl.schedules.models import Run, Schedule, Status
from topkcrawl.schedules.overview import summary
from topkcrawl.store.models import StoredList

GOOD = (Status.OK, Status.CAPPED)
BAD = (Status.FAILED, Status.NODE_DOWN, Status.LOST)  # a run that was stopped is neither


class Fault(NamedTuple):
    subject: str
    # Differs once the subject has recovered, even if no round saw it well. Empty if it never was.
    episode: str
    lines: list[str]
    reached: str = ""  # the recipients that were told already; see Notice


def untold_faults(scope: Scope) -> tuple[list[Fault], list[Fault]]:
    """The failing schedules, and the stale lists."""
    told = {row.subject: row for row in ToldFault.objects.filter(alert=scope.alert)}

    def untold(faults: Iterator[Fault]) -> list[Fault]:
        found = []
        for fault in faults:
            row = told.get(fault.subject)
            if not row or fault.episode not in ("", row.episode):
                found.append(fault)
            elif row.reached:
                found.append(fault._replace(reached=row.reached))
        return found

    return untold(_failing_schedules(scope)), untold(_stale_lists(scope))


def mark_told(alert: Alert, faults: list[Fault], reached: str) -> None:
    """To the recipients in `reached`, or if it is empty to all."""
    for fault in faults:
        ToldFault.objects.filter(alert=alert, subject=fault.subject).delete()
        ToldFault.objects.create(
            alert=alert, subject=fault.subject, episode=fault.episode, reached=reached
        )


def _failing_schedules(scope: Scope) -> Iterator[Fault]:
    for schedule in Schedule.objects.order_by("name"):
        runs = Run.objects.filter(schedule=schedule).defer("start_urls").order_by("pk")
        last = runs.filter(status__in=GOOD + BAD).last()
        if last and last.status in BAD and scope.covers(schedule):
            good = runs.filter(status__in=GOOD, pk__lt=last.pk).last()
            lines = [f"The schedule {schedule.name} is failing", "", summary(last)]
            yield Fault(f"schedule {schedule.pk}", str(good.pk) if good else "", lines)


def _stale_lists(scope: Scope) -> Iterator[Fault]:
    if not StoredList.objects.exclude(stale_since=None).exists():
        return  # which spares a search
    for stored in scope.lists_with_item.exclude(stale_since=None).order_by("stale_since", "pk"):
        assert stored.stale_since
        heading = f"Stale since {stored.stale_since:%Y-%m-%d %H:%M} UTC: {stored.title}"
        lines = [heading, stored.url, stored.stale_reason]
        yield Fault(f"list {stored.pk}", stored.stale_since.isoformat(), lines)
