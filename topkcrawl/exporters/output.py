"""A file of records outside a crawl, in whichever of Scrapy's feed formats its name ends in."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scrapy.exporters import BaseItemExporter, JsonLinesItemExporter
from scrapy.settings import Settings

from topkcrawl.config import Config
from topkcrawl.errors import BadInput, cause, print_error
from topkcrawl.exporters.feeds import exporter_class, require_libraries
from topkcrawl.exporters.replacing import INTERRUPTED, has_content, partial_path, reason_to_keep
from topkcrawl.exporters.spool import Spool, spool_for, warn_of_output_spools
from topkcrawl.exporters.tally import Tally
from topkcrawl.files.atomic import AtomicFile, check_writable


class Output:
    """Writes records to a draft that replaces the file on `close`, so a failed run loses nothing.

    With no path it writes to standard output. With `spools`, its lists outlast a kill.
    """

    def __init__(
        self,
        path: Path | None,
        settings: Settings,
        inputs: Iterable[Path] = (),
        exporter: type[BaseItemExporter] | None = None,
        *,
        spools: bool = False,
    ) -> None:
        self._spool: Spool | None = None
        if path:
            exporter = exporter or exporter_for(path, settings)
            if path.exists() and any(path.samefile(source) for source in inputs):
                raise BadInput(f"{path} is both an input and the output")
            check_writable(path)
        if path and spools:
            config = Config.from_settings(settings)
            warn_of_output_spools([path], config)
            self._spool = spool_for(path, _format_of(path), config)
        self.path = path
        self.count = 0
        self._exporter_class: Any = exporter or JsonLinesItemExporter
        self._exporter: BaseItemExporter | None = None
        self._draft: AtomicFile | None = None

    def write(self, item: dict[str, Any]) -> None:
        if self._spool:
            self._spool.add(item)
        with self._naming_the_file():
            self._opened().export_item(item)
        self.count += 1

    def close(self, tally: Tally | None = None, *, even_if_empty: bool) -> int:
        """Finish the file. Returns the exit status: 1 if the run went too badly to replace it."""
        tally, path, why = tally or Tally(), self.path, None
        if path and has_content(path):
            why = reason_to_keep([path], _format_of(path), self.count, tally)
        if path and why:
            beside = f"; its lists are in {self._finish(partial_path(path))}" if self.count else ""
            print_error(f"{path} was not replaced: {why}{beside}")
        elif self.count or (even_if_empty and not tally.cut_short):
            self._finish(None)
        return int(bool(why))

    @contextmanager
    def surviving_ctrl_c(self) -> Iterator[None]:
        """If Ctrl-C interrupts the block, write the lists so far to a file beside the output."""
        try:
            yield
        except KeyboardInterrupt:
            if self.path and has_content(self.path):
                self.close(Tally(cut_short=INTERRUPTED), even_if_empty=False)
            elif self.path and self.count and not self.path.exists():
                partial = self._finish(partial_path(self.path))
                print_error(f"{INTERRUPTED}; its lists are in {partial}")
            raise

    def _finish(self, other_path: Path | None) -> Path | None:
        try:
            with self._naming_the_file():
                self._opened().finish_exporting()
                if self._draft:
                    self._draft.commit(other_path)
                else:
                    sys.stdout.flush()
        except BaseException:
            if self._spool:
                self._spool.leave()
            raise
        if self._spool:
            self._spool.remove()
        return other_path

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:  # no fault: the reader has had enough
            raise
        except OSError as error:
            name = self.path or "standard output"
            raise OSError(f"could not write {name}: {cause(error)}") from None

    def _opened(self) -> BaseItemExporter:
        if self._exporter is None:
            self._draft = AtomicFile(self.path) if self.path else None
            file = self._draft.file if self._draft else sys.stdout.buffer
            self._exporter = self._exporter_class(file, encoding="utf-8")
            self._exporter.start_exporting()
        return self._exporter


def _format_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def exporter_for(path: Path, settings: Settings) -> type[BaseItemExporter]:
    if not (exporter := exporter_class(_format_of(path), settings)):
        raise BadInput(
            f"cannot tell a format from the name {path}; "
            "end it in .jsonl, .csv, .parquet, .xlsx, .md or .html"
        )
    require_libraries(_format_of(path), settings)
    return exporter
