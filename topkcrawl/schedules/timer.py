"""The daemon's clock. It reads the schedules from the store each second, and so keeps no state."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime
from uuid import uuid4

from apscheduler.schedulers.background import BackgroundScheduler
from django.db import Error, connection

from topkcrawl.schedules import runs
from topkcrawl.schedules.dispatch import Dispatcher
from topkcrawl.schedules.models import Daemon, Status
from topkcrawl.store.database import one_line

logger = logging.getLogger(__name__)


class Timer:
    def __init__(self, dispatcher: Dispatcher, *, stands_in: bool = False) -> None:
        """With `stands_in`, it starts nothing while a daemon runs, which may have other nodes."""
        self.dispatcher = dispatcher
        self.stands_in = stands_in
        self.name = runs.STAND_IN + uuid4().hex[:16] if stands_in else uuid4().hex
        self.fault = ""
        self.scheduler = BackgroundScheduler(timezone=UTC)
        # It warns of every call that it leaves out because the last one is still at work.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        self.repeat(self._tick, seconds=1)

    def repeat(self, task: Callable[[], None], *, seconds: float) -> None:
        """Call `task` in a thread, never twice at once, and through any outage of the store."""

        def call() -> None:
            try:
                task()
                self.fault = ""
            except Error as error:
                connection.close()
                if self.fault != one_line(error):
                    logger.warning("The store failed: %s", one_line(error))
                self.fault = one_line(error)

        now = datetime.now(UTC)
        self.scheduler.add_job(
            call, "interval", seconds=seconds, next_run_time=now, misfire_grace_time=None
        )

    def start(self) -> None:
        runs.announce_daemon(self.name)
        self.scheduler.start()

    def stop(self) -> None:
        self.scheduler.shutdown()
        Daemon.objects.filter(pk=self.name).delete()

    def _tick(self) -> None:
        runs.announce_daemon(self.name)
        self.dispatcher.renew()
        runs.expire_lost()
        if self.stands_in and runs.has_real_daemon():
            return
        for schedule in runs.begin_due():
            logger.info("%s: tick skipped, since its last run is not over", schedule.name)
        for run in runs.unfinished(status=Status.QUEUED).select_related("schedule").order_by("pk"):
            self.dispatcher.take(run)
