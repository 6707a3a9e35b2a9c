"""What runs in a worker: it answers calls from its standard input, until that closes."""

import gc
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from topkcrawl.extraction import Extraction, NoList, Options
from topkcrawl.page.limits import PageTooLarge
from topkcrawl.page.source import Source

MAX_MEMORY = 3 * 1024**3
MAX_CPU_SECONDS = 60
HEADER_BYTES = 4
PIPE_BYTES = 1024**2
# A page makes many objects and no cycles, so the collector waits until very many are left over.
OBJECTS_BEFORE_COLLECTING = 500_000

Step = Callable[[Extraction], Any]
extractions: dict[int, Extraction] = {}


class WorkerError(Exception):
    """A fault of ours in a worker. Sent as text, since not every exception can be pickled."""

    def __repr__(self) -> str:
        return str(self)


def take_steps(key: int, steps: list[Step], page: tuple[Source, Options] | None) -> Any:
    """Applies these to an extraction, whose page comes with the first. Returns the last result."""
    if page:
        extractions[key] = Extraction(*page)
    return [step(extractions[key]) for step in steps][-1]


def forget(key: int) -> None:
    extractions.pop(key, None)


def answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """The result, or the exception to raise in its place."""
    try:
        return function(*arguments)
    except (NoList, PageTooLarge) as refusal:
        return NoList(refusal.reason)
    except MemoryError:
        return NoList("out_of_memory")
    except Exception as error:
        fault = WorkerError(repr(error))
        fault.add_note(traceback.format_exc())
        return fault


def framed(message: Any) -> bytes:
    packed = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(packed).to_bytes(HEADER_BYTES) + packed


def serve() -> None:
    import fcntl
    import resource

    with suppress(ValueError):  # a lower limit stands already
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    with suppress(AttributeError, OSError):  # on Linux, the next pages can wait in the pipe
        fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    gc.set_threshold(OBJECTS_BEFORE_COLLECTING)
    calls, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print would garble the answers
    with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):  # the crawl was killed
        while header := calls.read(HEADER_BYTES):
            call = pickle.loads(calls.read(int.from_bytes(header)))
            # Unhandled, this signal ends the process, even inside the HTML parser.
            signal.setitimer(signal.ITIMER_PROF, MAX_CPU_SECONDS)
            answers.write(framed(answer(*call)))
            answers.flush()
    os._exit(0)
