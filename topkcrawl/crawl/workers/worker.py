"""A child process that runs calls under caps on CPU time and memory."""

import gc
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Event
from typing import Any

from topkcrawl.errors import NoList
from topkcrawl.extraction.page.limits import PageTooLarge
from topkcrawl.processes import CallServer, ChildEnded, inherited_environment

MAX_MEMORY = 3 * 1024**3
MAX_CPU_SECONDS = 60
# A page makes many objects and no cycles, so the collector waits until very many are left over.
OBJECTS_BEFORE_COLLECTING = 500_000
FAILURES = {
    "too_slow": f"reading the page took more than {MAX_CPU_SECONDS} seconds",
    "out_of_memory": "reading the page took too much memory",
    "worker_died": "the process that read the page crashed",
}

_is_capped = Event()


class WorkerFailed(NoList):
    """A call passed a cap, or ended its worker. `reason` is one of FAILURES."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason, FAILURES[reason])


class Worker(CallServer):
    def __init__(self) -> None:
        # One page gives numpy nothing to share among threads.
        super().__init__(environment=inherited_environment() | {"OPENBLAS_NUM_THREADS": "1"})

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Runs the function in the worker. A page past a limit raises NoList."""
        try:
            return super().call(_call_capped, function, arguments)
        except ChildEnded as ended:
            is_timed_out = sys.platform != "win32" and ended.status == -signal.SIGPROF
            raise WorkerFailed("too_slow" if is_timed_out else "worker_died") from None


def restart_cpu_timer() -> None:
    """Gives the next page the full time, in a call that reads many. Only a worker has the timer."""
    if _is_capped.is_set():
        # Unhandled, this signal ends the process, even inside the HTML parser.
        signal.setitimer(signal.ITIMER_PROF, MAX_CPU_SECONDS)


def _call_capped(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Runs in the worker."""
    if sys.platform != "win32" and not _is_capped.is_set():
        import resource

        _is_capped.set()
        with suppress(ValueError):  # a lower limit stands already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    gc.set_threshold(OBJECTS_BEFORE_COLLECTING)
    restart_cpu_timer()
    try:
        return function(*arguments)
    except PageTooLarge as refusal:
        raise NoList(refusal.reason, str(refusal)) from None
    except MemoryError:
        raise WorkerFailed("out_of_memory") from None
