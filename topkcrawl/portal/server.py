"""Runs the portal on Uvicorn, with the bots beside it."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from types import FrameType

import uvicorn
from django.core.handlers.asgi import ASGIHandler

from topkcrawl.clients.crew import Crew
from topkcrawl.crawl.config import Config
from topkcrawl.portal.views.live import heartbeat
from topkcrawl.store.database import outlasting_faults

SHUTDOWN_SECONDS = 5


class Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Live streams never end by themselves, and the bots must be stopped afterwards."""
        heartbeat.is_ending = self.should_exit = True


def serve_on(listener: socket.socket) -> None:
    settings = uvicorn.Config(
        ASGIHandler(),
        lifespan="off",
        proxy_headers=False,  # TOPK_TRUSTED_PROXIES decides
        access_log=False,  # addresses hold secrets
        log_config=None,
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    Server(settings).run([listener])


@contextmanager
def running_bots(config: Config) -> Iterator[None]:
    crew, is_ending = Crew(config), Event()

    def tend() -> None:
        while not is_ending.is_set():
            with outlasting_faults():
                crew.tend()
            is_ending.wait(1)

    (thread := Thread(target=tend, daemon=True)).start()
    try:
        yield
    finally:
        is_ending.set()
        thread.join()
        crew.stop()
