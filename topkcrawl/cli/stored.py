"""Opens the store for a command."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from topkcrawl.crawl import process
from topkcrawl.crawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.extras import require


@contextmanager
def opened_store(config: Config | None = None, **django_settings: Any) -> Iterator[Config]:
    """Inside this, the store's modules can be imported, and its faults become one clear line."""
    config = config or Config.from_settings(process.project_settings())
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


def opened_portal(config: Config, host: str = "127.0.0.1") -> AbstractContextManager[Config]:
    """The store, with the portal's tables and settings."""
    require("server")
    from topkcrawl.portal.configuration import portal_settings

    return opened_store(config, **portal_settings(config, host))
