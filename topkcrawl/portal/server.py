"""Runs the portal on Uvicorn, with the bots beside it."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from types import FrameType

import uvicorn
from django.core.handlers.asgi import ASGIHandler
from django.db import Error, connection

from topkcrawl.clients.bots import Crew
from topkcrawl.crawl.config import Config
from topkcrawl.portal.views.live import heartbeat
from topkcrawl.store.database import one_line

logger = logging.getLogger(__name__)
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
            try:
                crew.tend()
            except Error as error:
                connection.close()
                logger.warning("The store failed: %s", one_line(error))
            is_ending.wait(1)

    (thread := Thread(target=tend, daemon=True)).start()
    try:
        yield
    finally:
        is_ending.set()
        thread.join()
        crew.stop()
