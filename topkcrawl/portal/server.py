"""Runs the portal on Uvicorn, with the digests, the bots and the schedules beside it."""

import asyncio
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from threading import Event, Thread
from types import FrameType

import uvicorn
from django.conf import settings
from django.db import connection

from topkcrawl.api.readers import end_readers
from topkcrawl.config import Config
from topkcrawl.local.bots.supervisor import BotSupervisor
from topkcrawl.portal import pictures
from topkcrawl.portal.following.digest_sending import DigestSender
from topkcrawl.portal.handler import PooledHandler
from topkcrawl.portal.live import poller
from topkcrawl.schedules.dispatch import Dispatcher
from topkcrawl.schedules.own_processes import OwnProcesses
from topkcrawl.schedules.timer import Timer
from topkcrawl.store.database import outlasting_faults

SHUTDOWN_SECONDS = 5


def serve_on(listener: socket.socket, url: str, is_ending: Event) -> None:
    """Serves until a signal comes, and then sets `is_ending`. `url` is where `listener` is."""

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            # Live streams never end by themselves, and the bots must be stopped afterwards.
            poller.is_ending = self.should_exit = True
            is_ending.set()

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            await asyncio.to_thread(end_readers)  # a slow page would outlast the shutdown
            await super().shutdown(sockets)
            await pictures.session().close()

    options = uvicorn.Config(
        PooledHandler(),
        lifespan="off",
        proxy_headers=False,  # TOPK_TRUSTED_PROXIES decides
        access_log=False,  # addresses hold secrets
        log_config=None,
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    digests = DigestSender(settings.TOPK.public_url or url, is_ending)

    def send_digests() -> None:
        with closing(connection):  # it is idle nearly all day
            digests.send_due()

    with _repeating(send_digests, settings.TOPK.alert_interval, SHUTDOWN_SECONDS):
        Server(options).run([listener])


@contextmanager
def running_bots(config: Config) -> Iterator[None]:
    supervisor = BotSupervisor(config)
    try:
        with _repeating(supervisor.check, 1):
            yield
    finally:
        supervisor.stop()


@contextmanager
def running_schedules(config: Config, last_steps: ExitStack) -> Iterator[None]:
    """Runs the schedules in child processes, while no daemon does."""
    node = OwnProcesses(config)
    dispatcher = Dispatcher([node], config.data_folder())
    timer = Timer(dispatcher, stands_in=True)
    last_steps.callback(node.close)
    with ExitStack() as at_end:
        at_end.callback(node.close)
        at_end.callback(dispatcher.retry_stopped)
        at_end.callback(dispatcher.close, stop_jobs=True)
        timer.start()
        at_end.callback(timer.stop)
        yield


@contextmanager
def _repeating(
    step: Callable[[], object], seconds: float, wait_at_end: float | None = None
) -> Iterator[None]:
    """Calls `step` in a thread, at once and then every so many seconds."""

    def repeat() -> None:
        while not is_ending.is_set():
            with outlasting_faults():
                step()
            is_ending.wait(seconds)

    is_ending = Event()
    (thread := Thread(target=repeat, daemon=True)).start()
    try:
        yield
    finally:
        is_ending.set()
        thread.join(wait_at_end)
