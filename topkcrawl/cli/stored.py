"""Opens the store for a command."""

from collections.abc import Iterator
from contextlib import contextmanager

from topkcrawl.crawl import process
from topkcrawl.crawl.config import Config
from topkcrawl.crawl.errors import BadInput
from topkcrawl.crawl.extras import require


@contextmanager
def opened_store(config: Config | None = None) -> Iterator[Config]:
    """Inside this, the store's modules can be imported, and its faults become one clear line."""
    config = config or Config.from_settings(process.project_settings())
    require("server")
    from django.db import Error

    from topkcrawl.store.database import StoreError, one_line, open_store

    try:
        open_store(config.store_url())
        yield config
    except StoreError as error:
        raise BadInput(str(error)) from None
    except Error as error:
        raise OSError(f"the store failed: {one_line(error)}") from None
