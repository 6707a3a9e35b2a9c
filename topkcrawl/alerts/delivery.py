"""Rounds of delivery. Any number of processes may hold them at once."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from threading import Event, Thread
from time import monotonic

from django.db import Error, connection, transaction
from django.utils import timezone

from topkcrawl.alerts.digest import Digest
from topkcrawl.alerts.faults import Fault, mark_told, untold_faults
from topkcrawl.alerts.models import Alert, Notice
from topkcrawl.alerts.outbox import WORDED_AT_ONCE, put_into_words
from topkcrawl.alerts.scope import Scope
from topkcrawl.alerts.target import SEND_SECONDS, Parcel, Sending
from topkcrawl.errors import cause
from topkcrawl.messages import counted
from topkcrawl.schedules.runs import expire_lost
from topkcrawl.store.database import outlasting_faults
from topkcrawl.store.lease import Lease

logger = logging.getLogger(__name__)

LEASE = Lease("leased_until", timedelta(seconds=SEND_SECONDS * 3))
POLL_SECONDS = 0.2
SHUTDOWN_SECONDS = 2

# Takes the alert, a summary of its digest, and an error or "".
Report = Callable[[Alert, str, str], None]


@dataclass
class News:
    """What an alert has to tell."""

    notices: list[Notice]
    failing: list[Fault]
    stale: list[Fault]

    @property
    def summary(self) -> str:
        counts = {
            "list update": len(self.notices),
            "stale list": len(self.stale),
            "failing schedule": len(self.failing),
        }
        return ", ".join(counted(count, noun) for noun, count in counts.items() if count)

    def in_parcels(self, name: str) -> Iterator[tuple["News", Parcel]]:
        """One digest, unless an earlier round reached only some of the recipients."""
        waiting: list[Notice | Fault] = [*self.failing, *self.notices, *self.stale]
        for reached in {each.reached for each in waiting}:
            part = News(
                [notice for notice in self.notices if notice.reached == reached],
                [fault for fault in self.failing if fault.reached == reached],
                [fault for fault in self.stale if fault.reached == reached],
            )
            sections = [each.lines or [] for each in waiting if each.reached == reached]
            yield part, Parcel(Digest(f"{name}: {part.summary}", sections), set(reached.split()))


@dataclass
class Delivery:
    alert: Alert
    summary: str
    parts: list[tuple[News, Parcel]]
    sending: Sending


class Deliverer:
    """No transaction is open while a service is waited for: a lease keeps other processes off."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.under_way: dict[int, Delivery] = {}  # by alert

    def begin_round(self) -> None:
        expire_lost()
        for alert in list(Alert.objects.exclude(pk__in=self.under_way).order_by("pk")):
            try:
                self._begin(alert)
            except Error:
                raise
            except Exception as error:  # such as a search that fails: the others must go on
                Alert.objects.filter(pk=alert.pk).update(error=cause(error))
                self.report(alert, "", cause(error))
            self.record_ended()

    def record_ended(self) -> None:
        for delivery in list(self.under_way.values()):
            if delivery.sending.is_over:
                self._record(delivery)

    def finish(self, seconds: float) -> None:
        """What has no answer by then is left for a later round."""
        deadline = monotonic() + seconds
        while self.under_way and monotonic() < deadline:
            next(iter(self.under_way.values())).sending.wait(POLL_SECONDS)
            self.record_ended()
        for delivery in list(self.under_way.values()):
            self._record(delivery)

    def _begin(self, alert: Alert) -> None:
        put_into_words(scope := Scope(alert))
        worded = Notice.objects.filter(alert=alert).filter(lines__isnull=False)
        if not (any(untold_faults(scope)) or worded.exists()):
            return
        row = Alert.objects.filter(pk=alert.pk)
        if not LEASE.take(row):
            return
        # Read only now, since another process may have delivered them a moment ago.
        news = News(list(worded.order_by("pk")), *untold_faults(scope))
        if not (parts := list(news.in_parcels(alert.name))):
            LEASE.release(row)
            return
        parcels = (parcel for _, parcel in parts)
        sending = Sending(alert.target, *parcels, is_guarded=alert.is_guarded)
        self.under_way[alert.pk] = Delivery(alert, news.summary, parts, sending)

    def _record(self, delivery: Delivery) -> None:
        """If the store fails here, the delivery stays under way, to be recorded and not resent."""
        alert, error = delivery.alert, delivery.sending.error
        row = Alert.objects.filter(pk=alert.pk)
        with transaction.atomic():
            if LEASE.release(row, error=error):
                for news, parcel in delivery.parts:
                    _record_parcel(alert, news, parcel)
                if not error:
                    row.update(delivered_at=timezone.now())
        del self.under_way[alert.pk]
        self.report(alert, delivery.summary, error)


def _record_parcel(alert: Alert, news: News, parcel: Parcel) -> None:
    """Drops the notices that all recipients have, or notes which of them have."""
    is_delivered = not parcel.error
    reached = "" if is_delivered else " ".join(sorted(parcel.reached))
    if not (is_delivered or reached):
        return
    mark_told(alert, news.failing + news.stale, reached)
    for start in range(0, len(news.notices), WORDED_AT_ONCE):
        some = news.notices[start : start + WORDED_AT_ONCE]
        notices = Notice.objects.filter(pk__in=[notice.pk for notice in some])
        if is_delivered:
            notices.delete()
        else:
            notices.update(reached=reached)


def send_round(report: Report) -> None:
    deliverer = Deliverer(report)
    try:
        deliverer.begin_round()
        deliverer.finish(SEND_SECONDS)
    finally:  # as after Ctrl-C
        deliverer.finish(SHUTDOWN_SECONDS)


@contextmanager
def delivering(interval: float) -> Iterator[None]:
    """Holds a round at once, and then every `interval` seconds, in a thread."""
    deliverer, is_ending = Deliverer(_log), Event()

    def deliver() -> None:
        next_round = monotonic()
        while not is_ending.is_set():
            if monotonic() >= next_round:
                next_round = monotonic() + interval
                with outlasting_faults():
                    deliverer.begin_round()
            with outlasting_faults():
                deliverer.record_ended()
            connection.close()  # it is idle between rounds
            is_ending.wait(1)
        with outlasting_faults():
            deliverer.finish(SHUTDOWN_SECONDS)
        connection.close()

    (thread := Thread(target=deliver, name="alerts", daemon=True)).start()
    try:
        yield
    finally:
        is_ending.set()
        thread.join(SHUTDOWN_SECONDS * 2)


def _log(alert: Alert, summary: str, error: str) -> None:
    if not error:
        logger.info("Alert %s: sent %s", alert.name, summary)
    elif error != alert.error:  # once, and not in every round
        logger.warning("Alert %s: not delivered, and will be tried again: %s", alert.name, error)
