"""A file of records outside a crawl, in whichever of Scrapy's feed formats its name ends in."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scrapy.exporters import BaseItemExporter, JsonLinesItemExporter
from scrapy.settings import Settings

from topkcrawl.atomic import AtomicFile, check_writable
from topkcrawl.errors import BadInput, cause
from topkcrawl.exporters.feeds import exporter_class, require_libraries


class Output:
    """Replaces its file only when closed, so that a run that fails loses nothing.

    With no path it writes to standard output.
    """

    def __init__(
        self,
        path: Path | None,
        settings: Settings,
        inputs: Iterable[Path] = (),
        exporter: type[BaseItemExporter] | None = None,
    ) -> None:
        if path:
            exporter = exporter or _exporter_for(path, settings)
            if path.exists() and any(path.samefile(source) for source in inputs):
                raise BadInput(f"{path} is both an input and the output")
            check_writable(path)
        self.path = path
        self._exporter_class: Any = exporter or JsonLinesItemExporter
        self._exporter: BaseItemExporter | None = None
        self._draft: AtomicFile | None = None

    def write(self, item: dict[str, Any]) -> None:
        with self._naming_faults():
            self._opened().export_item(item)

    def close(self, *, even_if_empty: bool) -> None:
        if self._exporter or even_if_empty:
            with self._naming_faults():
                self._opened().finish_exporting()
                if self._draft:
                    self._draft.commit()
                else:
                    sys.stdout.flush()

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:  # no fault: the reader has had enough
            raise
        except OSError as error:
            fault = OSError(f"could not write {self.path or 'standard output'}: {cause(error)}")
            fault.errno = error.errno  # by which a crawl knows a full disk
            raise fault from None

    def _opened(self) -> BaseItemExporter:
        if self._exporter is None:
            self._draft = AtomicFile(self.path) if self.path else None
            file = self._draft.file if self._draft else sys.stdout.buffer
            self._exporter = self._exporter_class(file, encoding="utf-8")
            self._exporter.start_exporting()
        return self._exporter


def _exporter_for(path: Path, settings: Settings) -> type[BaseItemExporter]:
    format = path.suffix.lower().removeprefix(".")
    if not (exporter := exporter_class(format, settings)):
        raise BadInput(
            f"cannot tell a format from the name {path}; "
            "end it in .jsonl, .csv, .parquet, .xlsx, .md or .html"
        )
    require_libraries(format, settings)
    return exporter
