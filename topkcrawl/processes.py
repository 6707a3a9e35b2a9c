"""Runs a function in a child process, which ends when its parent does, however that ends.

The two exchange pickled messages over the child's standard input and output. The system closes
that input when the parent dies, and the child then ends itself and all that it has started.

`multiprocessing` won't do: its children either run the user's main script again, or are forked
from a process with threads.
"""

import atexit
import logging
import os
import pickle
import signal
import subprocess
import sys
import traceback
import weakref
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Lock, Thread
from time import sleep
from typing import IO, Any, NamedTuple, TypeVar, cast

import psutil

from topkcrawl.errors import NoList

T = TypeVar("T")
PROGRAM = f"from {__name__} import Parent; Parent().run()"
GRACE_SECONDS = 2
START_ATTEMPTS = 3
_NOT_BEGUN = object()

_not_for_forks: "weakref.WeakSet[Child | CallServer]" = weakref.WeakSet()


class ChildEnded(OSError):
    """The child process ended before it answered."""

    def __init__(self, status: int | None) -> None:
        super().__init__(f"its process ended with status {status}")
        self.status = status


class Child:
    """A process that runs `function(parent, *arguments)`, where `parent` is a `Parent`."""

    def __init__(
        self,
        function: Callable[..., object],
        *arguments: Any,
        environment: Mapping[str, str] | None = None,
        folder: Path | None = None,
        output: IO[bytes] | None = None,
        grace: float | None = GRACE_SECONDS,
    ) -> None:
        """`output` takes what it prints, in place of our standard error.

        `grace` is how long it may take to finish once it is stopped, or its parent is gone. With
        None, it outlives its parent.
        """
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", PROGRAM, function.__module__],  # the name is for `ps`
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=output,
            cwd=folder,
            env=environment or inherited_environment(),
            start_new_session=True,  # so that Ctrl-C reaches the parent alone
        )
        assert self.process.stdin and self.process.stdout
        self._input, self._output = self.process.stdin, self.process.stdout
        # Calling it ends the process. So does dropping this object, or exiting.
        self.stop = weakref.finalize(self, _stop, self.process, grace)
        if grace is None:
            self.stop.detach()
        _not_for_forks.add(self)
        self.send(grace)
        self.send((function, arguments))

    @property
    def status(self) -> int | None:
        """The exit status, or None while it runs."""
        if self.process.poll() is not None:
            self.stop()  # for what it has left behind
        return self.process.returncode

    @property
    def is_running(self) -> bool:
        return self.status is None

    def send(self, message: Any) -> None:
        _write(self._input, message)

    def receive(self) -> Any:
        """Waits for the child's next message. Raises ChildEnded."""
        if not (packed := _read(self._output)):
            self.stop()
            raise ChildEnded(self.process.wait())
        return pickle.loads(packed)

    def kill(self) -> None:
        """Ends the process at once, with all that it has started."""
        if self.is_running:
            kill_tree(self.process.pid)
        self.process.wait()
        self.stop()

    def _after_fork(self) -> None:
        """Lets go of the pipes, which would hide the real parent's end from the child."""
        self.stop.detach()
        self.process.returncode = 0
        with Path(os.devnull).open("r+b") as nowhere:
            for pipe in (self._input, self._output):
                if not pipe.closed:
                    os.dup2(nowhere.fileno(), pipe.fileno(), inheritable=False)


class Parent:
    """The child's side of the connection."""

    def __init__(self) -> None:
        self.is_gone = Event()  # it has ended, or has told us to stop
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)  # a stray print would garble the messages
        self._received: SimpleQueue[bytes] = SimpleQueue()
        self._sending = Lock()

    def run(self) -> None:
        atexit.register(kill_descendants, os.getpid())
        Thread(target=self._listen, daemon=True).start()
        if call := self.receive():
            call[0](self, *call[1])

    def send(self, message: Any) -> None:
        with self._sending:
            _write(self._output, message)

    def receive(self) -> Any:
        """Waits for the parent's next message. None once the parent is gone."""
        packed = self._received.get()
        return pickle.loads(packed) if packed else None

    def _listen(self) -> None:
        """Reads in a thread, so that the parent's end is noticed during a long call too."""
        grace = GRACE_SECONDS
        try:
            grace = pickle.loads(_read(self._input))
            while packed := _read(self._input):
                self._received.put(packed)
        finally:
            self.is_gone.set()
            self._received.put(b"")
            if grace is not None:
                sleep(grace)
                kill_tree(os.getpid())


class CallServer:
    """Runs calls in a `Child`, one at a time, from any thread. It restarts one that has ended.

    The child's warnings go to our `logging`. The keywords are those of `Child`.
    """

    def __init__(self, **options: Any) -> None:
        self._options = options
        self._child: Child | None = None
        self._sending, self._receiving = Lock(), Lock()
        self.is_closed = False
        _not_for_forks.add(self)

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Returns what the function returns, or raises what it raises. Raises ChildEnded."""
        while (answer := self._exchange((function, arguments))) is _NOT_BEGUN:
            pass
        if not isinstance(answer, _Failure):
            return cast(T, answer)
        try:
            raise answer.error from RuntimeError(f"in the child process:\n{answer.traceback}")
        finally:
            del (
                answer
            )  # or the error and this frame would keep each other, and the arguments, alive

    def close(self) -> None:
        """Ends the child, after any call that is under way."""
        with self._sending, self._receiving:
            self.is_closed = True
            if self._child:
                self._child.stop()

    def kill(self) -> None:
        """Ends the child at once. A call that is under way raises ChildEnded."""
        self.is_closed = True
        if self._child:
            self._child.kill()
        self.close()

    def _exchange(self, call: object) -> Any:
        """Sends a call and returns its answer, or _NOT_BEGUN if an earlier call ended the child.

        It is sent while the call before is still running, so that a busy child never waits for us.
        """
        with ExitStack() as turn, ExitStack() as on_error:
            with self._sending:
                child = self._running_child()
                on_error.callback(child.kill)  # or a late answer would pass for the next call's
                child.send(call)
                turn.enter_context(self._receiving)
            if not child.stop.alive:
                return _NOT_BEGUN
            while isinstance(answer := child.receive(), _LogLine):
                logging.getLogger(answer.logger).log(answer.level, "%s", answer.message)
            on_error.pop_all()
            return answer

    def _running_child(self) -> Child:
        attempts = 0
        while not (self.is_closed or (self._child and self._child.is_running)):
            if self._child and attempts == START_ATTEMPTS:
                raise OSError(f"child processes end as they start (status {self._child.status})")
            self._child, attempts = Child(_answer_calls, **self._options), attempts + 1
            with suppress(ChildEnded):
                self._child.receive()  # it is ready
        if self.is_closed or not self._child:
            raise ChildEnded(None)
        return self._child

    def _after_fork(self) -> None:
        self._child, self._sending, self._receiving = None, Lock(), Lock()


def inherited_environment() -> dict[str, str]:
    """This process's, with its import path, which may hold Scrapyd's egg or a user's modules."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    environment.pop("DJANGO_SETTINGS_MODULE", None)  # a host program's, and never ours
    return environment


def kill_descendants(pid: int) -> None:
    """Kills all that a process has started, browsers too, which have their own process groups."""
    with suppress(psutil.Error):
        for descendant in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()


def kill_tree(pid: int) -> None:
    """Kills a child process and all that it has started."""
    kill_descendants(pid)
    _kill_group(pid)
    with suppress(psutil.Error):
        psutil.Process(pid).kill()


def _kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def _stop(process: subprocess.Popen[bytes], grace: float | None) -> None:
    assert process.stdin and process.stdout
    with suppress(OSError):
        process.stdin.close()
    try:
        process.wait((grace or 0) + GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        kill_tree(process.pid)
        process.wait()
    _kill_group(process.pid)  # the orphans of a process that crashed
    process.stdout.close()


def _write(pipe: IO[bytes], message: Any) -> None:
    """Sends a message. If the other side has ended, the next read shows that."""
    packed = pickle.dumps(message)
    with suppress(OSError, ValueError):
        pickle.dump(packed, pipe)  # pickled twice, so that reading imports nothing
        pipe.flush()


def _read(pipe: IO[bytes]) -> bytes:
    """The next message, still pickled, or b"" if the other side has ended."""
    try:
        return bytes(pickle.load(pipe))
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        return b""


class _LogLine(NamedTuple):
    logger: str
    level: int
    message: str


class _Failure(NamedTuple):
    error: Exception
    traceback: str


class _LogSender(logging.Handler):
    def __init__(self, parent: Parent) -> None:
        super().__init__(logging.WARNING)
        self.parent = parent

    def emit(self, record: logging.LogRecord) -> None:
        self.parent.send(_LogLine(record.name, record.levelno, self.format(record)))


def _answer_calls(parent: Parent) -> None:
    logging.root.addHandler(_LogSender(parent))
    parent.send("ready")
    while True:
        try:
            if not (call := parent.receive()):
                return
            parent.send(call[0](*call[1]))
        except Exception as error:
            # Most pages end in NoList, which is an answer and needs no traceback.
            trace = "" if isinstance(error, NoList) else traceback.format_exc()
            parent.send(_Failure(_picklable(error), trace))


def _picklable(error: Exception) -> Exception:
    try:
        return cast(Exception, pickle.loads(pickle.dumps(error)))
    except Exception:
        return RuntimeError(repr(error))


def _after_fork() -> None:
    for inherited in list(_not_for_forks):
        inherited._after_fork()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)
