"""What runs in a worker: it answers calls from its standard input, until that closes."""

import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from topkcrawl.errors import NoList
from topkcrawl.extraction.page.limits import PageTooLarge

MAX_MEMORY = 3 * 1024**3
MAX_CPU_SECONDS = 60
HEADER_BYTES = 4
PIPE_BYTES = 1024**2
# A page makes many objects and no cycles, so the collector waits until very many are left over.
OBJECTS_BEFORE_COLLECTING = 500_000

_is_capped = threading.Event()


class WorkerFailed(NoList):
    """A call ended its worker, or went past a cap: `worker_died`, `too_slow` or `out_of_memory`."""


def answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """The result, or the exception to raise in its place."""
    try:
        return function(*arguments)
    except (NoList, PageTooLarge) as refusal:
        return NoList(refusal.reason)
    except MemoryError:
        return WorkerFailed("out_of_memory")
    except Exception as error:
        portable = _portable(error)
        portable.add_note(traceback.format_exc())
        return portable


def framed(message: Any) -> bytes:
    packed = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(packed).to_bytes(HEADER_BYTES) + packed


def restart_cpu_timer() -> None:
    """A call that reads many pages does this before each. Outside a worker it does nothing."""
    if _is_capped.is_set():
        # Unhandled, this signal ends the process, even inside the HTML parser.
        signal.setitimer(signal.ITIMER_PROF, MAX_CPU_SECONDS)


def serve() -> None:
    """Standard input closes when the parent ends, however it ends."""
    if sys.platform != "win32":
        import fcntl
        import resource

        _is_capped.set()
        with suppress(ValueError):  # a lower limit stands already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        with suppress(AttributeError, OSError):  # on Linux, the next pages can wait in the pipe
            fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    gc.set_threshold(OBJECTS_BEFORE_COLLECTING)
    calls, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print would garble the answers

    def send(message: Any) -> None:
        answers.write(framed(message))
        answers.flush()

    with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):  # the parent was killed
        send("ready")
        while header := calls.read(HEADER_BYTES):
            call = pickle.loads(calls.read(int.from_bytes(header)))
            restart_cpu_timer()
            send(answer(*call))
    os._exit(0)


def _portable(error: Exception) -> Exception:
    """Not every exception survives pickling."""
    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(repr(error))
    return copy
