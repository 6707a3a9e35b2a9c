"""Starts bots, for one round or for as long as the daemon or the portal runs.

The strict guard covers a whole crawl and its browser, so trusted clients and the others never
share a process.
"""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from threading import Thread
from time import monotonic

from topkcrawl.config import Config
from topkcrawl.local.bots.bot import BotOptions, run_bot
from topkcrawl.local.clients import claims
from topkcrawl.local.clients.models import Client
from topkcrawl.local.clients.problems import NOTHING_READ
from topkcrawl.local.clients.results import PollResult
from topkcrawl.messages import printable
from topkcrawl.processes import Child, ChildEnded, inherited_environment

logger = logging.getLogger(__name__)

# A bot that is running answers a ping sooner than a new one, but keeps a robots.txt for a day,
# unless a check is asked for.
LIFETIME_SECONDS = 1800
OVERLAP_SECONDS = 20
RESTART_SECONDS = 5
STOP_SECONDS = 15  # in which a bot gives its clients back
Report = Callable[[PollResult], None]


class Bot(Child):
    """A bot's process, and a thread that passes each of its results to `report`."""

    def __init__(self, config: Config, report: Report, options: BotOptions) -> None:
        environment = inherited_environment() | {"TOPK_DATABASE_URL": config.store_url()}
        super().__init__(run_bot, options, environment=environment, grace=STOP_SECONDS)
        self.started = monotonic()
        self.reporter = Thread(target=self._report, args=(report,), daemon=True)
        self.reporter.start()

    def _report(self, report: Report) -> None:
        with suppress(ChildEnded):
            while result := self.receive():
                with suppress(BrokenPipeError):  # nobody reads the report, but the polls go on
                    report(result)


def poll_now(clients: Sequence[Client], config: Config, report: Report) -> None:
    """Polls each client once, after any poll of it that is under way."""
    with ExitStack() as at_end:
        bots = []
        for trusted in {client.trusted for client in clients}:
            ids = [client.pk for client in clients if client.trusted == trusted]
            bots.append(Bot(config, report, BotOptions(trusted, ids)))
            at_end.callback(bots[-1].stop)
        for bot in bots:
            bot.reporter.join()
    if any(bot.status for bot in bots):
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
                if bot.status:
                    logger.warning("A bot ended; starting another")
                self.replaced.append(bot)
            options = BotOptions(trusted, seconds=LIFETIME_SECONDS)
            self.current[trusted] = Bot(self.config, self._log, options)

    def stop(self) -> None:
        for bot in (*self.current.values(), *self.replaced):
            bot.stop()

    def _log(self, result: PollResult) -> None:
        """Logs a poll if it changed something, or its problem is new."""
        problem = result.problem or (NOTHING_READ if result.is_empty else "")
        if result.has_changes or problem != self.problems.get(result.client, ""):
            logger.info("%s", printable(str(result)))
        self.problems[result.client] = problem
