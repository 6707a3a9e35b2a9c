"""Runs the portal on Uvicorn, with the bots and the schedules beside it."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, Thread
from types import FrameType

import uvicorn

from topkcrawl.config import Config
from topkcrawl.local.bots.supervisor import BotSupervisor
from topkcrawl.portal.following.digest_sending import sending_digests
from topkcrawl.portal.handler import PooledHandler
from topkcrawl.portal.live import poller
from topkcrawl.schedules.dispatch import Dispatcher
from topkcrawl.schedules.own_processes import OwnProcesses
from topkcrawl.schedules.timer import Timer
from topkcrawl.store.database import outlasting_faults

SHUTDOWN_SECONDS = 5


class Server(uvicorn.Server):
    def __init__(self, settings: uvicorn.Config, is_ending: Event) -> None:
        super().__init__(settings)
        self.is_ending = is_ending

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Live streams never end by themselves, and the bots must be stopped afterwards."""
        poller.is_ending = self.should_exit = True
        self.is_ending.set()


def serve_on(listener: socket.socket, is_ending: Event) -> None:
    settings = uvicorn.Config(
        PooledHandler(),
        lifespan="off",
        proxy_headers=False,  # TOPK_TRUSTED_PROXIES decides
        access_log=False,  # addresses hold secrets
        log_config=None,
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    with sending_digests(*listener.getsockname()[:2]):
        Server(settings, is_ending).run([listener])


@contextmanager
def running_bots(config: Config) -> Iterator[None]:
    supervisor, is_ending = BotSupervisor(config), Event()

    def supervise() -> None:
        while not is_ending.is_set():
            with outlasting_faults():
                supervisor.check()
            is_ending.wait(1)

    (thread := Thread(target=supervise, daemon=True)).start()
    try:
        yield
    finally:
        is_ending.set()
        thread.join()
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
