"""Starts bots, for one round or for as long as the daemon or the portal runs.

The strict guard covers a whole crawl and its browser, so trusted clients and the others never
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

from topkcrawl.config import Config
from topkcrawl.local.clients import claims
from topkcrawl.local.clients.models import Client
from topkcrawl.local.clients.problems import NOTHING_READ
from topkcrawl.local.clients.results import PollResult
from topkcrawl.messages import printable

logger = logging.getLogger(__name__)

# A bot that is running answers a ping sooner than a new one, but keeps a robots.txt for a day,
# unless a check is asked for.
LIFETIME_SECONDS = 1800
OVERLAP_SECONDS = 20
RESTART_SECONDS = 5
STOP_SECONDS = 15


class Bot:
    def __init__(
        self, config: Config, report: Callable[[PollResult], None], **options: Any
    ) -> None:
        self.started = monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "topkcrawl.local.bots.bot"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"TOPK_DATABASE_URL": config.store_url()},
            start_new_session=True,  # Ctrl-C is for its parent, which stops it
        )
        assert self.process.stdin
        self.input = self.process.stdin
        self.input.write(json.dumps(options).encode() + b"\n")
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

    def _read(self, report: Callable[[PollResult], None]) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                with suppress(BrokenPipeError):  # nobody reads the report, but the polls go on
                    report(PollResult(**json.loads(line)))


def poll_now(
    clients: Sequence[Client], config: Config, report: Callable[[PollResult], None]
) -> None:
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


class BotSupervisor:
    """Keeps a bot running for each kind of client. Call `check` every second."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.current: dict[bool, Bot] = {}
        self.replaced: list[Bot] = []
        self.problems: dict[str, str] = {}

    def check(self) -> None:
        self.replaced = [bot for bot in self.replaced if bot.is_running]
        for trusted in claims.active().values_list("trusted", flat=True).distinct():
            if bot := self.current.get(trusted):
                due = LIFETIME_SECONDS - OVERLAP_SECONDS if bot.is_running else RESTART_SECONDS
                if monotonic() - bot.started < due:
                    continue
                if bot.process.returncode:
                    logger.warning("A bot ended; starting another")
                self.replaced.append(bot)
            options = {"trusted": trusted, "seconds": LIFETIME_SECONDS}
            self.current[trusted] = Bot(self.config, self._log, **options)

    def stop(self) -> None:
        for bot in (*self.current.values(), *self.replaced):
            bot.stop()

    def _log(self, result: PollResult) -> None:
        problem = result.problem or (NOTHING_READ if result.is_empty else "")
        if result.has_changes or problem != self.problems.get(result.client, ""):
            logger.info("%s", printable(str(result)))
        self.problems[result.client] = problem
