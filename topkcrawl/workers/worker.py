"""One child process, which answers its calls in order."""

import asyncio
import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable
from typing import Any

from topkcrawl.extraction import NoList
from topkcrawl.workers import desk

# Not multiprocessing: that runs the parent's main script again, and outlives a killed parent.
COMMAND = (sys.executable, "-P", "-c", f"from {desk.__name__} import serve; serve()")


class Interrupted(Exception):
    """The worker ended before it came to this call, so another may take it."""


class Worker(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.is_alive = True
        self.waiting: deque[asyncio.Future[Any] | None] = deque()
        self._unsent: list[bytes] = []
        self._received = bytearray()
        self._process: asyncio.SubprocessTransport | None = None
        self._ended = asyncio.Event()
        self._starting = self.loop.create_task(self._start())

    async def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if not self.is_alive:
            raise Interrupted
        reply = self.loop.create_future()
        self.send(function, arguments, reply)
        if isinstance(result := await reply, Exception):
            raise result
        return result

    def send(
        self,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        reply: asyncio.Future[Any] | None = None,
    ) -> None:
        if self.is_alive:
            self._unsent.append(desk.framed((function, arguments)))
            self.waiting.append(reply)
            self._flush()

    async def close(self) -> None:
        await self._starting
        if self._process:
            self._process.close()
            await self._ended.wait()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._received += data
        while len(self._received) >= desk.HEADER_BYTES:
            end = desk.HEADER_BYTES + int.from_bytes(self._received[: desk.HEADER_BYTES])
            if len(self._received) < end:
                break
            self._reply(pickle.loads(self._received[desk.HEADER_BYTES : end]))
            del self._received[:end]

    def process_exited(self) -> None:
        self.is_alive = False

    def connection_lost(self, exc: Exception | None) -> None:
        """Comes after the exit, and after the last answer."""
        assert self._process
        self._process.close()
        is_timed_out = self._process.get_returncode() == -signal.SIGPROF
        self._end(NoList("too_slow" if is_timed_out else "worker_died"))

    async def _start(self) -> None:
        # The path holds Scrapyd's egg. One page gives numpy nothing to share among threads.
        own = {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        try:
            # In a session of its own, so that Ctrl-C lets the pages under way finish.
            self._process, _ = await self.loop.subprocess_exec(
                lambda: self, *COMMAND, stderr=None, env=os.environ | own, start_new_session=True
            )
        except OSError as error:
            self._end(error)
        self._flush()

    def _flush(self) -> None:
        pipe = self._process and self._process.get_pipe_transport(0)
        if isinstance(pipe, asyncio.WriteTransport) and not pipe.is_closing():
            pipe.writelines(self._unsent)
            self._unsent.clear()

    def _end(self, cause: Exception) -> None:
        self.is_alive = False
        while self.waiting:
            self._reply(cause)
            cause = Interrupted()
        self._ended.set()

    def _reply(self, result: Any) -> None:
        if (reply := self.waiting.popleft()) and not reply.done():
            reply.set_result(result)
