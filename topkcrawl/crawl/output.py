"""A file of records outside a crawl, in whichever of Scrapy's feed formats its name ends in."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

from scrapy.exporters import BaseItemExporter
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from topkcrawl.crawl.errors import BadInput
from topkcrawl.crawl.process import check_writable


class Output:
    """Opens its file at the first record, so that a run that fails earlier loses nothing."""

    def __init__(self, path: Path, settings: Settings, inputs: Iterable[Path] = ()) -> None:
        formats = settings.getwithbase("FEED_EXPORTERS")
        ending = path.suffix.lower().removeprefix(".")
        if not formats.get(ending):
            raise BadInput(f"cannot tell a format from the name {path}; end it in .jsonl")
        if path.exists() and any(path.samefile(source) for source in inputs):
            raise BadInput(f"{path} is both an input and the output")
        check_writable(path)
        self.path = path
        self._exporter_class = load_object(formats[ending])
        self._open: tuple[BinaryIO, BaseItemExporter] | None = None

    def write(self, item: dict[str, Any]) -> None:
        self._opened()[1].export_item(item)

    def close(self, *, even_if_empty: bool) -> None:
        if self._open or even_if_empty:
            file, exporter = self._opened()
            exporter.finish_exporting()
            file.close()

    def _opened(self) -> tuple[BinaryIO, BaseItemExporter]:
        if self._open is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            file = self.path.open("wb")
            self._open = file, self._exporter_class(file, encoding="utf-8")
            self._open[1].start_exporting()
        return self._open
