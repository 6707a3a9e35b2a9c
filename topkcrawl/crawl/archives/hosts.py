"""Keeps the servers' states for the workers on this machine, and tells the user of each pause."""

import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import time

from topkcrawl.crawl.archives.backoff import Backoff, HostState, HostStates
from topkcrawl.messages import ERASE_LINE, printable

FIRST_PAUSE = 1.0
PATIENCE = 1800.0
REMINDER_SECONDS = 30


@dataclass(frozen=True)
class LocalStates:
    path: Path

    def read(self) -> dict[str, HostState]:
        rows = self._execute("SELECT host, state FROM hosts")
        return {host: HostState(*json.loads(state)) for host, state in rows}

    def write(self, host: str, state: HostState) -> None:
        self._execute("REPLACE INTO hosts VALUES (?, ?)", host, json.dumps(state))

    def _execute(self, statement: str, *values: str) -> list[tuple[str, str]]:
        with closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS hosts (host PRIMARY KEY, state)")
            return database.execute(statement, values).fetchall()


@contextmanager
def local_backoff() -> Iterator[Backoff]:
    with (
        TemporaryDirectory(prefix="topkcrawl-", ignore_cleanup_errors=True) as folder,
        reported_backoff(LocalStates(Path(folder, "hosts.sqlite3"))) as backoff,
    ):
        yield backoff


@contextmanager
def reported_backoff(states: HostStates) -> Iterator[Backoff]:
    """A backoff whose pauses this process reports, since a worker may be on another machine."""
    backoff, is_over = Backoff(states, FIRST_PAUSE, PATIENCE), Event()
    reporter = Thread(target=_report, args=(backoff, is_over), daemon=True)
    reporter.start()
    try:
        yield backoff
    finally:
        is_over.set()
        reporter.join(1)  # it may be waiting for a scheduler that has gone


def _report(backoff: Backoff, is_over: Event) -> None:
    told: dict[str, float] = {}
    while not is_over.wait(backoff.first_pause / 2):
        with suppress(Exception):  # the run itself reports a scheduler that has gone
            for host, state in backoff.states.read().items():
                is_paused = state.pauses and not state.is_closed
                if is_paused and time() - told.get(host, 0) >= REMINDER_SECONDS:
                    told[host] = time()
                    left = max(1, round((state.first_refusal + backoff.patience - time()) / 60))
                    line = f"Waiting for {host} ({state.cause}); trying for up to {left} min more"
                    erase = ERASE_LINE if sys.stderr.isatty() else ""
                    sys.stderr.write(f"{erase}{printable(line)}\n")
