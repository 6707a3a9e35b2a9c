"""Finds stale lists and failing schedules. An alert reports each once, until it has recovered."""

from collections.abc import Iterator
from typing import NamedTuple

from topkcrawl.alerts.models import Alert, ToldFault
from topkcrawl.alerts.scope import Scope
from topkcrawl.messages import masked
from topkcrawl.records import Json, heading_of
from topkcrawl.schedules.models import Run, Schedule, Status
from topkcrawl.schedules.overview import summary
from topkcrawl.store.models import StoredList

GOOD = (Status.OK, Status.CAPPED)
BAD = (Status.FAILED, Status.NODE_DOWN, Status.LOST)  # a run that was stopped is neither
FAILING, STALE = "failing schedule", "stale list"


class Fault(NamedTuple):
    noun: str
    subject: str
    # Differs once the subject has recovered, even if no round saw it well. Empty if it never was.
    episode: str
    lines: list[str]  # a heading, an address or "", and the cause
    reached: str = ""  # the recipients that were told already; see Notice

    def as_json(self) -> Json:
        title, url, cause = map(masked, self.lines)
        return {"kind": self.noun, "title": title, "url": url or None, "cause": cause}


def untold_faults(scope: Scope) -> Iterator[Fault]:
    """The faults that some of the alert's recipients have yet to hear of."""
    told = {row.subject: row for row in ToldFault.objects.filter(alert=scope.alert)}
    for fault in (*_failing_schedules(scope), *_stale_lists(scope)):
        row = told.get(fault.subject)
        if not row or fault.episode not in ("", row.episode):
            yield fault
        elif row.reached:
            yield fault._replace(reached=row.reached)


def mark_told(alert: Alert, fault: Fault, reached: str) -> None:
    """Notes that the recipients in `reached` have heard of the fault, or all if it is empty."""
    fields = {"episode": fault.episode, "reached": reached}
    ToldFault.objects.update_or_create(fields, alert=alert, subject=fault.subject)


def _failing_schedules(scope: Scope) -> Iterator[Fault]:
    for schedule in Schedule.objects.order_by("name"):
        runs = Run.objects.filter(schedule=schedule).defer("start_urls").order_by("pk")
        last = runs.filter(status__in=GOOD + BAD).last()
        if last and last.status in BAD and scope.covers(schedule):
            good = runs.filter(status__in=GOOD, pk__lt=last.pk).last()
            lines = [f"The schedule {schedule.name} is failing", "", summary(last)]
            yield Fault(FAILING, f"schedule {schedule.pk}", str(good.pk) if good else "", lines)


def _stale_lists(scope: Scope) -> Iterator[Fault]:
    if not StoredList.objects.exclude(stale_since=None).exists():
        return  # which spares a search
    for stored in scope.lists_with_item.exclude(stale_since=None).order_by("stale_since", "pk"):
        assert stored.stale_since
        title = heading_of(stored.record.to_dict())
        heading = f"Stale since {stored.stale_since:%Y-%m-%d %H:%M} UTC: {title}"
        lines = [heading, stored.url, stored.stale_reason]
        yield Fault(STALE, f"list {stored.pk}", stored.stale_since.isoformat(), lines)
