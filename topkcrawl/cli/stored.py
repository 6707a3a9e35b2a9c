"""Opens the store for a command."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from threading import Event, Thread
from time import sleep
from typing import Any

from topkcrawl.config import Config
from topkcrawl.errors import BadInput, print_error
from topkcrawl.extras import require
from topkcrawl.store.watchdog import POLL_SECONDS, STOPPING_SECONDS, watch


@contextmanager
def opened_store(config: Config | None = None, **django_settings: Any) -> Iterator[Config]:
    """Opens the store, after which its modules can be imported. A fault becomes one clear line."""
    config = config or Config.from_environment()
    require("server")
    from django.db import Error

    from topkcrawl.store.database import StoreError, one_line, open_store

    try:
        open_store(config.store_url(), **django_settings)
        yield config
    except StoreError as error:
        raise BadInput(str(error)) from None
    except Error as error:
        raise OSError(f"the store failed: {one_line(error)}") from None


def if_store_is_empty() -> str:
    """What follows a message that nothing was found: how to fill the open store, if it is empty."""
    from topkcrawl.store.models import StoredList

    if StoredList.with_unseen.exists():
        return ""
    fill = "run `topkcrawl extract URL`, or `topkcrawl import FILE.jsonl`"
    if Config.from_environment().database_url:
        return f" The store is empty. To fill it, {fill}."
    return (
        " The default store is empty, and crawls write to a store only if one is named.\n"
        f"Set TOPK_DATABASE_URL=sqlite:///lists.db, and then {fill}."
    )


def opened_portal(config: Config, host: str = "127.0.0.1") -> AbstractContextManager[Config]:
    """Opens the store with the portal's tables and settings."""
    require("server")
    from topkcrawl.portal.configuration import portal_settings

    return opened_store(config, **portal_settings(config, host))


def exit_if_store_hangs(is_ending: Event) -> ExitStack:
    """Exits once `is_ending` is set and the store is silent, which would keep a server alive.

    Returns a stack for what must be done even then.
    """
    last_steps = ExitStack()

    def stand_by() -> None:
        is_ending.wait()
        while watch.silence() < STOPPING_SECONDS:
            sleep(POLL_SECONDS)
        try:
            last_steps.close()
            print_error("stopped without an answer from the store")
        finally:
            os._exit(1)

    Thread(target=stand_by, daemon=True).start()
    return last_steps
