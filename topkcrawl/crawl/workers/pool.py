"""A pool of worker processes, in which a worker that dies takes only its own call along.

The standard pools and Pebble cannot send a call to the worker that has already parsed its page.
"""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from functools import partial
from threading import Condition, Thread
from typing import Any, TypeVar

from topkcrawl.crawl.workers.worker import Worker, WorkerFailed

T = TypeVar("T")
# A worker takes as long to start as to extract a dozen pages, so a slow crawl keeps to one.
BUSY_CALLS = 8


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(eq=False)
class _Task:
    job: Callable[[Worker], Any]
    worker: Worker | None  # None if any will do
    future: Future[Any] = field(default_factory=Future)
    is_taken: bool = False

    def is_for(self, worker: Worker) -> bool:
        return not self.is_taken and self.worker in (None, worker)


class Pool(Executor):
    """Each worker has threads here, which take the oldest task that they may, and wait for it."""

    def __init__(
        self, size: int | None = None, *, busy_calls: int = BUSY_CALLS, retries: int = 1
    ) -> None:
        """Workers start one by one, up to `size`, when there are over `busy_calls` tasks for each.

        A worker may be killed for no fault of its task, which so gets `retries` more tries.
        """
        self.size, self.busy_calls, self.retries = size or usable_cores(), busy_calls, retries
        self._workers: list[Worker] = []
        self._tasks: list[_Task] = []  # waiting or under way
        self._changed = Condition()
        self._is_closed = False

    async def call(self, function: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.wrap_future(self.submit(function, *arguments))

    def submit(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        call = partial(function, *arguments, **keywords)
        return self.submit_job(lambda worker: worker.call(call))

    def submit_job(self, job: Callable[[Worker], T], worker: Worker | None = None) -> Future[T]:
        """Runs `job` in a thread of that worker, or of the first that is free."""
        task = _Task(job, worker)
        with self._changed:
            if self._is_closed:
                task.future.set_exception(WorkerFailed("worker_died"))
                return task.future
            self._tasks.append(task)
            count = len(self._workers)
            if count < self.size and len(self._tasks) > count * self.busy_calls:
                self._workers.append(Worker())
                # With a second thread, the worker has its next call at hand.
                for _ in range(min(self.busy_calls, 2)):
                    Thread(target=self._work, args=self._workers[-1:], daemon=True).start()
            self._changed.notify_all()
        return task.future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Kills the workers, busy or not, which fails the tasks that are left."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.kill()

    def _work(self, worker: Worker) -> None:
        while task := self._take(worker):
            self._finish(task, worker)
            del task  # or an idle worker would keep its last page alive

    def _take(self, worker: Worker) -> _Task | None:
        """Waits for a task. None once the pool is closed, and has none left."""
        with self._changed:
            while not (task := next((t for t in self._tasks if t.is_for(worker)), None)):
                if self._is_closed:
                    return None
                self._changed.wait()
            task.is_taken = True
            return task

    def _finish(self, task: _Task, worker: Worker) -> None:
        is_wanted = task.future.set_running_or_notify_cancel()
        result = self._result(task, worker) if is_wanted else None
        with self._changed:
            self._tasks.remove(task)
        if isinstance(result, Exception):
            task.future.set_exception(result.with_traceback(None))  # whose frames hold the page
        elif is_wanted:
            task.future.set_result(result)

    def _result(self, task: _Task, worker: Worker, deaths: int = 0) -> Any:
        """What the job returns, or the exception that it raises."""
        try:
            return task.job(worker)
        except Exception as error:
            has_died = isinstance(error, WorkerFailed) and error.reason == "worker_died"
            if has_died and deaths < self.retries:
                return self._result(task, worker, deaths + 1)
            return error
