"""Gets the sentence model, once a process, and keeps the store's vectors up to date with it."""

import logging
import sys
from functools import cache
from threading import Lock, Thread
from time import monotonic

from django.conf import settings
from django.db import connection
from rich.console import Console
from rich.progress import Progress

from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.extraction.models.encoder import Encoder
from topkcrawl.extraction.models.hub import folder_of
from topkcrawl.extras import require
from topkcrawl.messages import printable
from topkcrawl.search import vectors
from topkcrawl.store.database import one_line, outlasting_faults

logger = logging.getLogger(__name__)

NO_MODEL = "none"
WORTH_PROGRESS = 200  # lists
REQUEST_WAIT_SECONDS = 0.5
RETRY_SECONDS = 600


class SentenceModel:
    def __init__(self, name: str, in_background: bool) -> None:
        self._name, self._in_background = name, in_background
        self._loaded: tuple[Encoder, vectors.VectorTable] | None = None
        self._lock, self._next_try, self._has_warned = Lock(), 0.0, False

    def ready(self) -> tuple[Encoder, vectors.VectorTable] | None:
        """The encoder and the vectors, or None. In the background, it gives what it has so far."""
        if self._name.lower() == NO_MODEL or monotonic() < self._next_try:
            return None
        if not self._in_background:
            with self._lock:
                self._prepare()
        elif (not self._loaded or vectors.count_pending()) and self._lock.acquire(blocking=False):
            thread = Thread(target=self._prepare_and_release, name="vectors", daemon=True)
            thread.start()
            thread.join(REQUEST_WAIT_SECONDS)
        if self._loaded:
            self._loaded[1].refresh()
        return self._loaded

    def is_loading(self) -> bool:
        return not self._loaded and self._lock.locked()

    def _prepare_and_release(self) -> None:
        try:
            with outlasting_faults():
                self._prepare()
        finally:
            self._lock.release()
            connection.close()

    def _prepare(self) -> None:
        if not self._loaded and (encoder := self._load()):
            vectors.drop_other_models(encoder)
            table = vectors.VectorTable(encoder)
            table.refresh()
            self._loaded = encoder, table
        if self._loaded and (count := vectors.count_pending()):
            console, is_long = Console(stderr=True), count >= WORTH_PROGRESS
            if is_long:
                print(f"Indexing {count:,} lists for search by meaning.", file=sys.stderr)
            is_shown = is_long and console.is_terminal and not self._in_background
            with Progress(console=console, transient=True, disable=not is_shown) as progress:
                task = progress.add_task("Indexing", total=count)
                for done in vectors.encode_pending(self._loaded[0]):
                    progress.advance(task, done)

    def _load(self) -> Encoder | None:
        try:
            require("semantic")
            return Encoder(folder_of(self._name))
        # The hub's client and the tokenizer raise errors of many unrelated classes.
        except Exception as error:
            self._next_try = monotonic() + RETRY_SECONDS
            why = one_line(error).rstrip(".")
            if not isinstance(error, BadInput):
                why = f"the model {self._name} (TOPK_SEARCH_MODEL) did not load: {why}"
            if not self._has_warned:
                logger.warning("Searching by words alone. For meaning, %s", printable(why))
            self._has_warned = True
            return None


@cache
def sentence_model() -> SentenceModel:
    """This process's model. The portal loads it in the background, so that no request waits."""
    portal = getattr(settings, "TOPK", None)
    config = portal or Config.from_environment()
    return SentenceModel(config.search_model, in_background=bool(portal))
