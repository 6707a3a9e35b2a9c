"""Finds a format's exporter, and checks before a crawl that its libraries are installed."""

from pathlib import Path
from pkgutil import resolve_name

from scrapy.exporters import BaseItemExporter
from scrapy.settings import BaseSettings

from topkcrawl.exporters.base import ListExporter
from topkcrawl.extras import require
from topkcrawl.settings import FEED_STORAGES


class Feeds:
    """An add-on that checks the feeds' libraries and installs our storage for local files."""

    def update_settings(self, settings: BaseSettings) -> None:
        for uri, options in settings.getdict("FEEDS").items():
            require_libraries(options.get("format", Path(uri).suffix[1:]), settings)
        for scheme, storage in FEED_STORAGES.items():  # a crawl's own table displaces the project's
            settings["FEED_STORAGES"].setdefault(scheme, storage, "addon")


def require_libraries(format: str, settings: BaseSettings) -> None:
    if (exporter := list_exporter(format, settings)) and exporter.extra:
        require(exporter.extra)


def exporter_class(format: str, settings: BaseSettings) -> type[BaseItemExporter] | None:
    entry = settings.getwithbase("FEED_EXPORTERS").get(format)
    exporter: type[BaseItemExporter] | None = (
        resolve_name(entry) if entry and isinstance(entry, str) else entry
    )
    return exporter


def list_exporter(format: str, settings: BaseSettings) -> type[ListExporter] | None:
    exporter = exporter_class(format, settings)
    return exporter if exporter and issubclass(exporter, ListExporter) else None
