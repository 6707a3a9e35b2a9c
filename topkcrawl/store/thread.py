"""Runs the store's blocking calls beside the crawl, one at a time and in order."""

import asyncio
import atexit
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from time import monotonic
from typing import Any, TypeVar

from topkcrawl.errors import BadInput
from topkcrawl.extras import require
from topkcrawl.store.watchdog import POLL_SECONDS, STOPPING_SECONDS, watch

T = TypeVar("T")

TIMEOUT_SECONDS = 10
SLOW_FAILURE_SECONDS = 1
BACKOFF_PER_SECOND_LOST = 3
MAX_BACKOFF_SECONDS = 60
CLOSE_SECONDS = 5


class StoreFailed(Exception):
    """One call did not reach the store."""


class StoreDown(StoreFailed):
    """The fault is the store's and not the call's, so the same call may succeed later."""


class StoreSilent(StoreDown):
    """No answer came in time. The call may still take effect, if it had begun."""


class StoreThread:
    """Runs calls in a thread. It is a daemon, since nothing can end a call to a frozen server."""

    def __init__(self, url: str, data_folder: Path) -> None:
        """Opens the store. Lists that wait for it are spooled in the data folder."""
        require("server")
        from topkcrawl.store.database import StoreError, open_store

        self.url, self.data_folder = url, data_folder
        self.timeout: float = TIMEOUT_SECONDS
        self.is_stopping: Callable[[], bool] = lambda: False
        self._backoff_until, self._outage = 0.0, ""
        self._calls: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._thread = Thread(target=self._work, name="store", daemon=True)
        self._thread.start()
        atexit.register(self._close)
        try:
            self._submit(partial(open_store, url)).result()
        except StoreError as error:
            raise BadInput(str(error)) from None

    async def call(self, function: Callable[..., T], *arguments: Any) -> T:
        self._check_silence()
        answer = asyncio.wrap_future(self._submit(partial(self._call, function, arguments)))
        try:
            while not (await asyncio.wait([answer], timeout=POLL_SECONDS))[0]:
                self._check_silence()
            return answer.result()
        finally:
            answer.cancel()

    def end_backoff(self) -> None:
        self._backoff_until = 0

    def _check_silence(self) -> None:
        timeout = STOPPING_SECONDS if self.is_stopping() else self.timeout
        if watch.silence(self._thread.ident) > timeout:
            raise StoreSilent("no answer; it may be locked or frozen")

    def _submit(self, call: Callable[[], T]) -> Future[T]:
        answer: Future[T] = Future()
        self._calls.put((answer, call))
        return answer

    def _work(self) -> None:
        from django.db import connections

        for answer, call in iter(self._calls.get, None):
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(call())
                except BaseException as error:
                    answer.set_exception(error)
        connections.close_all()

    def _close(self) -> None:
        """Ends the thread. Closing its connection moves SQLite's log into the database's file."""
        self._calls.put(None)
        if watch.silence(self._thread.ident) < POLL_SECONDS:
            self._thread.join(CLOSE_SECONDS)

    def _call(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        """Makes one call, but backs off from a store that is slow to fail, to spare the wait."""
        if (began := monotonic()) < self._backoff_until:
            raise StoreDown(self._outage)
        try:
            with watch.waiting():
                return _with_retry(function, arguments)
        except StoreDown as error:
            if (lost := monotonic() - began) > SLOW_FAILURE_SECONDS:
                self._backoff_until = monotonic() + min(
                    BACKOFF_PER_SECOND_LOST * lost, MAX_BACKOFF_SECONDS
                )
                self._outage = str(error)
            raise


def _with_retry(function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    """Calls again on a new connection if the first try fails. Every write is safe to repeat."""
    from django.db import Error, InterfaceError, OperationalError, connection

    from topkcrawl.store.database import one_line

    try:
        return function(*arguments)
    except Error:
        connection.close()
    try:
        return function(*arguments)
    except Error as error:
        connection.close()
        is_down = isinstance(error, InterfaceError | OperationalError)
        raise (StoreDown if is_down else StoreFailed)(one_line(error)) from None
