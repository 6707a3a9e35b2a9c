"""Starts bots, for one round or for as long as the daemon or the portal runs.

The guard against private addresses covers a whole crawl, so trusted clients and the others never
share a process.
"""

import json
import logging
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from threading import Thread
from time import monotonic
from typing import Any

from topkcrawl.clients import claims
from topkcrawl.clients.models import Client
from topkcrawl.clients.results import Outcome
from topkcrawl.config import Config
from topkcrawl.messages import printable

logger = logging.getLogger(__name__)

# A bot that is running answers a ping sooner than a new one, but keeps a robots.txt for a day.
SHIFT_SECONDS = 1800
HANDOVER_SECONDS = 20
RESTART_SECONDS = 5
STOP_SECONDS = 15


class Bot:
    def __init__(self, config: Config, report: Callable[[Outcome], None], **orders: Any) -> None:
        self.started = monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "topkcrawl.clients.bot"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"TOPK_DATABASE_URL": config.store_url()},
            start_new_session=True,  # Ctrl-C is for its parent, which dismisses it
        )
        assert self.process.stdin
        self.input = self.process.stdin
        self.input.write(json.dumps(orders).encode() + b"\n")
        self.input.flush()
        self.reader = Thread(target=self._read, args=(report,), daemon=True)
        self.reader.start()

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    def wait(self) -> int:
        self.reader.join()
        return self.process.wait()

    def stop(self) -> None:
        with suppress(OSError):
            self.input.close()
        try:
            self.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def _read(self, report: Callable[[Outcome], None]) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                with suppress(BrokenPipeError):  # nobody reads the report, but the polls go on
                    report(Outcome(**json.loads(line)))


def poll_now(clients: Sequence[Client], config: Config, report: Callable[[Outcome], None]) -> None:
    """Polls each client once, after any poll of it that is under way."""
    with ExitStack() as at_end:
        bots = []
        for trusted in {client.trusted for client in clients}:
            ids = [client.pk for client in clients if client.trusted == trusted]
            bots.append(Bot(config, report, trusted=trusted, clients=ids))
            at_end.callback(bots[-1].stop)
        statuses = [bot.wait() for bot in bots]
    if any(statuses):
        raise OSError("a bot ended before its round was over")


class Crew:
    """The bots that stay on duty. Call `tend` every second."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.on_duty: dict[bool, Bot] = {}
        self.leaving: list[Bot] = []
        self.problems: dict[str, str] = {}

    def tend(self) -> None:
        self.leaving = [bot for bot in self.leaving if bot.is_running]
        for trusted in claims.active().values_list("trusted", flat=True).distinct():
            if bot := self.on_duty.get(trusted):
                due = SHIFT_SECONDS - HANDOVER_SECONDS if bot.is_running else RESTART_SECONDS
                if monotonic() - bot.started < due:
                    continue
                if bot.process.returncode:
                    logger.warning("A bot ended; starting another")
                self.leaving.append(bot)
            orders = {"trusted": trusted, "seconds": SHIFT_SECONDS}
            self.on_duty[trusted] = Bot(self.config, self._log, **orders)

    def stop(self) -> None:
        for bot in (*self.on_duty.values(), *self.leaving):
            bot.stop()

    def _log(self, outcome: Outcome) -> None:
        if outcome.has_changes or outcome.problem != self.problems.get(outcome.client, ""):
            logger.info("%s", printable(str(outcome)))
        self.problems[outcome.client] = outcome.problem
