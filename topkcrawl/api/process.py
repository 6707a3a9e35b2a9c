"""A child process that runs calls for a program that imports topkcrawl.

Twisted's reactor starts once in a process, and Django takes one configuration and refuses calls
inside an event loop. In a child, neither meets the host's. The crawl's workers won't do: their
caps on memory and time would bind the browser and the store too.
"""

import logging
import os
import pickle
import subprocess
import sys
import traceback
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from time import sleep
from typing import IO, Any, NamedTuple, TypeVar, cast

from topkcrawl.processes import kill_descendants

T = TypeVar("T")
PROGRAM = f"from {__name__} import serve; serve()"
CLOSE_SECONDS = 5
WATCH_SECONDS = 0.2


class ChildEnded(Exception):
    """The process ended before it answered."""


class LogLine(NamedTuple):
    logger: str
    level: int
    message: str


class ChildProcess:
    """Takes calls from any thread, one at a time. If it has ended, the next call starts another."""

    def __init__(self, must_end: Callable[[], bool] | None = None) -> None:
        """Once `must_end` holds, the process is killed, with all that it has started."""
        self._must_end = must_end
        self._folder = Path.cwd()
        self._environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        self._environment.pop("DJANGO_SETTINGS_MODULE", None)
        self._process: subprocess.Popen[bytes] | None = None
        self._parent = os.getpid()
        self._end: Callable[[], object] = lambda: None
        self._lock = Lock()

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        message = pickle.dumps((function, arguments))
        with self._lock:
            process = self._running()
            try:
                answer = _exchange(process, message)
            except (EOFError, OSError, pickle.UnpicklingError):
                self._end()
                raise ChildEnded(f"its process ended with status {process.returncode}") from None
            except BaseException:  # Ctrl-C: the late answer must not pass for the next call's
                process.kill()
                self._end()
                raise
        if isinstance(answer, Exception):
            raise answer
        return cast(T, answer)

    def close(self) -> None:
        with self._lock:
            self._end()

    def _running(self) -> subprocess.Popen[bytes]:
        # After a fork, the pipes are still in use by the process that opened them.
        if not self._process or self._parent != os.getpid() or self._process.poll() is not None:
            self._end()
            self._parent = os.getpid()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", PROGRAM],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=self._folder,
                env=self._environment,
                start_new_session=True,  # so that Ctrl-C reaches the parent alone
            )
            self._end = weakref.finalize(self, _stop, self._process, self._parent)
            if self._must_end:
                Thread(target=_watch, args=(self._process, self._must_end), daemon=True).start()
        return self._process


def _watch(process: subprocess.Popen[bytes], must_end: Callable[[], bool]) -> None:
    while process.poll() is None:
        if must_end():
            kill_descendants(process.pid)
            process.kill()
        sleep(WATCH_SECONDS)


def _exchange(process: subprocess.Popen[bytes], message: bytes) -> Any:
    assert process.stdin and process.stdout
    process.stdin.write(message)
    process.stdin.flush()
    while isinstance(answer := pickle.load(process.stdout), LogLine):
        logging.getLogger(answer.logger).log(answer.level, "%s", answer.message)
    return answer


def _stop(process: subprocess.Popen[bytes], parent: int) -> None:
    if parent != os.getpid():
        return
    with suppress(OSError), process:
        try:
            process.communicate(pickle.dumps(None), CLOSE_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()


class _Sender(logging.Handler):
    """Warnings go to the parent's logging, where its own configuration decides about them."""

    def __init__(self, answers: IO[bytes]) -> None:
        super().__init__(logging.WARNING)
        self.answers, self.writing = answers, Lock()

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(BrokenPipeError):
            self.send(LogLine(record.name, record.levelno, self.format(record)))

    def send(self, message: Any) -> None:
        with self.writing:
            self.answers.write(pickle.dumps(message))
            self.answers.flush()


def serve() -> None:
    """The child's side. It ends when it is told to, or when the parent does."""
    sender = _Sender(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # a stray print would garble the answers
    logging.root.addHandler(sender)
    with suppress(BrokenPipeError, EOFError):
        while call := pickle.load(sys.stdin.buffer):
            function, arguments = call
            try:
                answer = function(*arguments)
            except (ImportError, OSError, TypeError, ValueError) as error:
                answer = error
            except Exception:  # its class may be one that the parent cannot import
                answer = RuntimeError(traceback.format_exc())
            sender.send(answer)
