"""Notices a store that does not answer, as when SQLite is locked or PostgreSQL is frozen."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock, Thread, get_ident
from time import monotonic, sleep
from typing import Any

logger = logging.getLogger(__name__)

WARN_SECONDS = 4
STOPPING_SECONDS = 3  # the silence that a program bears once it is told to stop
LOCKED_SECONDS = 60
LOCK_RETRY_SECONDS = 0.01
POLL_SECONDS = 0.2
BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_BUSY_RECOVERY)


class Watchdog:
    """Times each thread's wait from its last statement, so long work is not taken for silence."""

    def __init__(self) -> None:
        self._since: dict[int, float] = {}  # by thread
        self._starting = Lock()
        self._thread: Thread | None = None

    def silence(self, thread: int | None = None) -> float:
        """For how many seconds that thread, or else any, has been waiting for an answer."""
        since = [at for waiter, at in self._since.copy().items() if thread in (None, waiter)]
        return monotonic() - min(since) if since else 0

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Counts the block as a wait, for connecting and committing. Statements count anyway."""
        self._start()
        is_nested = (thread := get_ident()) in self._since
        self._since[thread] = monotonic()
        try:
            yield
        finally:
            if is_nested:
                self._since[thread] = monotonic()
            else:
                del self._since[thread]

    def execute(self, execute: Callable[..., Any], *statement: Any) -> Any:
        """Runs a statement, and retries while SQLite is locked: its own wait ignores Ctrl-C."""
        with self.waiting():
            deadline = monotonic() + LOCKED_SECONDS
            while True:
                try:
                    return execute(*statement)
                except Exception as error:
                    code = getattr(error.__cause__, "sqlite_errorcode", None)
                    if code not in BUSY or monotonic() > deadline:
                        raise
                sleep(LOCK_RETRY_SECONDS)

    def _start(self) -> None:
        with self._starting:
            if not self._thread:
                self._thread = Thread(target=self._warn, name="store watch", daemon=True)
                self._thread.start()

    def _warn(self) -> None:
        while True:
            while self.silence() < WARN_SECONDS:
                sleep(POLL_SECONDS)
            logger.warning(
                "The store has not answered for %g seconds; it may be locked or frozen",
                WARN_SECONDS,
            )
            while self.silence() > POLL_SECONDS:
                sleep(POLL_SECONDS)


watch = Watchdog()
