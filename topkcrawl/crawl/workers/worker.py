"""One child process, which answers its calls in order."""

import asyncio
import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable
from typing import Any

from topkcrawl.crawl.workers import child
from topkcrawl.crawl.workers.child import WorkerFailed

PROGRAM = f"from {child.__name__} import serve; serve()"

Call = tuple[Callable[..., Any], tuple[Any, ...]]  # a function and its arguments


class Interrupted(Exception):
    """The worker ended before it came to this call, so another may take it."""


class StartFailed(OSError):
    """The worker ended before it was ready for any call."""


class ThreadWorker:
    """Stands in for a process where there may be none. It has no caps."""

    is_alive = True

    async def call(self, call: Call) -> Any:
        if isinstance(result := await asyncio.to_thread(child.answer, *call), Exception):
            raise result
        return result

    def notify(self, call: Call) -> None:
        child.answer(*call)


class ProcessWorker(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.is_alive = True
        self.waiting: deque[asyncio.Future[Any] | None] = deque()
        self._loop = asyncio.get_running_loop()
        self._is_ready = False
        self._unsent: list[bytes] = []
        self._received = bytearray()
        self._process: asyncio.SubprocessTransport | None = None
        self._ended = asyncio.Event()
        self._starting = self._loop.create_task(self._start())

    async def call(self, call: Call) -> Any:
        if not self.is_alive:
            raise Interrupted
        reply = self._loop.create_future()
        self._send(call, reply)
        if len(self.waiting) == 1 and self._is_ready and not self._open_pipe():
            self._end(Interrupted())  # it died while idle, and so not of this call
        try:
            return await reply
        finally:
            del reply  # or its exception and this frame would keep each other, and the page, alive

    def notify(self, call: Call) -> None:
        """A call whose answer is not wanted. Safe from any thread, and so from a finalizer."""
        if self.is_alive and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._send, call, None)

    async def close(self) -> None:
        await self._starting
        if self._process:
            self._process.close()
            await self._ended.wait()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._received += data
        while len(self._received) >= child.HEADER_BYTES:
            end = child.HEADER_BYTES + int.from_bytes(self._received[: child.HEADER_BYTES])
            if len(self._received) < end:
                break
            if self._is_ready:
                self._reply(pickle.loads(self._received[child.HEADER_BYTES : end]))
            self._is_ready = True  # which is all that the first message says
            del self._received[:end]

    def process_exited(self) -> None:
        self.is_alive = False

    def connection_lost(self, exc: Exception | None) -> None:
        """Comes after the exit, and after the last answer."""
        assert self._process
        self._process.close()
        status = self._process.get_returncode()
        if not self._is_ready:
            self._end(StartFailed(f"worker processes end as they start (status {status})"))
        elif sys.platform != "win32" and status == -signal.SIGPROF:
            self._end(WorkerFailed("too_slow"))
        else:
            self._end(WorkerFailed("worker_died"))

    async def _start(self) -> None:
        command = sys.executable, "-P", "-c", PROGRAM
        # The path holds Scrapyd's egg. One page gives numpy nothing to share among threads.
        own = {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        try:
            # In a session of its own, so that Ctrl-C reaches the parent alone.
            self._process, _ = await self._loop.subprocess_exec(
                lambda: self, *command, stderr=None, env=os.environ | own, start_new_session=True
            )
        except OSError as error:
            self._end(error)
        self._flush()

    def _send(self, call: Call, reply: asyncio.Future[Any] | None) -> None:
        if self.is_alive:
            self._unsent.append(child.framed(call))
            self.waiting.append(reply)
            self._flush()

    def _flush(self) -> None:
        if pipe := self._open_pipe():
            pipe.writelines(self._unsent)
            self._unsent.clear()

    def _open_pipe(self) -> asyncio.WriteTransport | None:
        pipe = self._process and self._process.get_pipe_transport(0)
        return pipe if isinstance(pipe, asyncio.WriteTransport) and not pipe.is_closing() else None

    def _end(self, cause: Exception) -> None:
        self.is_alive = False
        while self.waiting:
            self._reply(cause)
            cause = Interrupted()
        self._ended.set()

    def _reply(self, result: Any) -> None:
        if (reply := self.waiting.popleft()) and not reply.done():
            (reply.set_exception if isinstance(result, Exception) else reply.set_result)(result)


Worker = ProcessWorker | ThreadWorker
