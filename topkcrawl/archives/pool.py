"""Worker processes, of which one may die and take only its own task along.

The standard library's pool fails every task when a worker dies, and cannot end a busy worker.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Self, TypeVar

T = TypeVar("T")
SERVING = threading.Event()
STARTS = 3  # a death before the task has begun is not the task's fault


class WorkerDied(Exception):
    pass


class Pool:
    """A thread waits on each process. Processes start when there is work for them."""

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size)
        self._workers: dict[int, subprocess.Popen[bytes]] = {}  # by thread
        self._lock = threading.Lock()
        self._is_closed = False

    def submit(self, function: Callable[[Any], T], argument: Any, /) -> Future[T]:
        return self._threads.submit(self._call, function, argument)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_closed = True
            for worker in self._workers.values():
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            _bury(worker)

    def _call(self, function: Callable[[Any], T], argument: Any) -> T:
        for _ in range(STARTS):
            worker = self._worker()
            assert worker.stdin and worker.stdout
            has_begun = False
            try:
                pickle.dump((function, argument), worker.stdin)
                worker.stdin.flush()
                has_begun = pickle.load(worker.stdout)
                result: T | Exception = pickle.load(worker.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                status = _bury(worker)
                if has_begun:
                    raise WorkerDied from None
            else:
                if isinstance(result, Exception):
                    raise result
                return result
        raise OSError(f"worker processes end as they start (status {status})")

    def _worker(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._is_closed:
                raise WorkerDied
            worker = self._workers.get(threading.get_ident())
            if worker is None or worker.returncode is not None:
                # One page gives numpy nothing to share among threads.
                path = os.pathsep.join(filter(None, sys.path))
                own = {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"}
                worker = self._workers[threading.get_ident()] = subprocess.Popen(
                    [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | own,
                    start_new_session=True,  # Ctrl-C is for the parent, which ends its workers
                )
            return worker


def _bury(worker: subprocess.Popen[bytes]) -> int:
    for pipe in filter(None, (worker.stdin, worker.stdout)):
        with suppress(OSError):
            pipe.close()
    return worker.wait()


def limit_worker(memory: int, cpu_seconds: float) -> None:
    """Caps the work from now on, in a pool's worker. Any other process is left alone."""
    if SERVING.is_set() and sys.platform != "win32":
        import resource

        with suppress(ValueError):  # a lower limit stands already
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        # Unhandled, this signal ends the process, even inside the HTML parser.
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)


def serve() -> None:
    """Answers calls from standard input, which closes when the parent ends, however it ends."""
    SERVING.set()
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not be taken for an answer

    def answer(value: object) -> None:
        pickle.dump(value, answers)
        answers.flush()

    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), answers:
        while True:
            function, argument = pickle.load(sys.stdin.buffer)
            answer(True)
            try:
                result = function(argument)
            except Exception as error:
                result = error
            answer(result)
