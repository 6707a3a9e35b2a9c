"""Delivers alerts in rounds. Any number of processes may do so at once."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from threading import Event, Thread
from time import monotonic

from django.db import Error, connection, transaction
from django.utils import timezone

from topkcrawl.alerts.digest import Digest
from topkcrawl.alerts.faults import FAILING, STALE, Fault, mark_told, untold_faults
from topkcrawl.alerts.models import Alert, Notice
from topkcrawl.alerts.outbox import put_into_words
from topkcrawl.alerts.scope import Scope
from topkcrawl.alerts.target import SEND_SECONDS, Parcel, Sending
from topkcrawl.errors import cause
from topkcrawl.messages import counted
from topkcrawl.records import Json
from topkcrawl.schedules.runs import expire_lost
from topkcrawl.store.database import batches, outlasting_faults
from topkcrawl.store.lease import Lease

logger = logging.getLogger(__name__)

LEASE = Lease("leased_until", timedelta(seconds=SEND_SECONDS * 3))
POLL_SECONDS = 0.2
SHUTDOWN_SECONDS = 2
MAX_POSTED_CHANGES = 10_000

# Takes the alert, a summary of its digest, and an error or "".
Report = Callable[[Alert, str, str], None]
News = Notice | Fault


class Delivery:
    """Sends an alert's news. It is one digest, unless earlier rounds reached only some people."""

    def __init__(self, alert: Alert, news: list[News]) -> None:
        self.alert, self.summary = alert, _summary(news)
        self.parts: list[tuple[list[News], Parcel]] = []
        for reached in {each.reached for each in news}:
            part = [each for each in news if each.reached == reached]
            digest = Digest(f"{alert.name}: {_summary(part)}", [each.lines or [] for each in part])
            parcel = Parcel(digest, set(reached.split()), news_as_json(alert, part))
            self.parts.append((part, parcel))
        parcels = (parcel for _, parcel in self.parts)
        self.sending = Sending(
            alert.target, *parcels, is_guarded=alert.is_guarded, secret=alert.secret
        )


class Deliverer:
    """Begins deliveries, and records how they end.

    No transaction is open while a service is waited for: a lease keeps other processes off.
    """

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
        """Waits for the deliveries. What has no answer in time is left for a later round."""
        deadline = monotonic() + seconds
        while self.under_way and monotonic() < deadline:
            next(iter(self.under_way.values())).sending.wait(POLL_SECONDS)
            self.record_ended()
        for delivery in list(self.under_way.values()):
            self._record(delivery)

    def _begin(self, alert: Alert) -> None:
        put_into_words(scope := Scope(alert))
        row = Alert.objects.filter(pk=alert.pk)
        if not (_news(scope) and LEASE.take(row)):
            return
        if news := _news(scope):  # again, since another process may have just delivered it
            self.under_way[alert.pk] = Delivery(alert, news)
        else:
            LEASE.release(row)

    def _record(self, delivery: Delivery) -> None:
        """Saves a delivery's outcome. If the store fails, it stays under way and is not resent."""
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


def _news(scope: Scope) -> list[News]:
    """What an alert has to send: failing schedules, then changes, then stale lists."""
    notices = Notice.objects.filter(alert=scope.alert, lines__isnull=False).order_by("pk")
    news: list[News] = [*notices, *untold_faults(scope)]
    return sorted(news, key=lambda each: each.noun != FAILING)


def _summary(news: list[News]) -> str:
    counts = Counter(each.noun for each in news)
    return ", ".join(counted(counts[n], n) for n in (Notice.noun, STALE, FAILING) if counts[n])


def news_as_json(alert: Alert, news: list[News]) -> Json:
    """What a webhook gets beside the digest's text."""
    notices = (each for each in news if isinstance(each, Notice))
    changes = [row for notice in notices for row in notice.changes or ()]
    return {
        "alert": alert.name,
        "changes": changes[:MAX_POSTED_CHANGES],
        "left_out": len(changes[MAX_POSTED_CHANGES:]),
        "faults": [each.as_json() for each in news if isinstance(each, Fault)],
    }


def _record_parcel(alert: Alert, news: list[News], parcel: Parcel) -> None:
    """Drops the notices that all recipients have, or notes which of them have."""
    reached = " ".join(sorted(parcel.reached)) if parcel.error else ""
    if parcel.error and not reached:
        return
    for fault in (each for each in news if isinstance(each, Fault)):
        mark_told(alert, fault, reached)
    for ids in batches(each.pk for each in news if isinstance(each, Notice)):
        if parcel.error:
            Notice.objects.filter(pk__in=ids).update(reached=reached)
        else:
            Notice.objects.filter(pk__in=ids).delete()


def send_round(report: Report) -> None:
    deliverer = Deliverer(report)
    try:
        deliverer.begin_round()
        deliverer.finish(SEND_SECONDS)
    finally:  # as after Ctrl-C
        deliverer.finish(SHUTDOWN_SECONDS)


@contextmanager
def delivering(interval: float) -> Iterator[None]:
    """Delivers in a thread: at once, and then every `interval` seconds."""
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
