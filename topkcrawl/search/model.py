"""Gets the sentence model, once a process, and keeps the store's vectors up to date with it."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock, Thread
from time import monotonic

from django.conf import settings
from django.db import connection

from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.extraction.models.encoder import Encoder
from topkcrawl.extraction.models.hub import folder_of
from topkcrawl.extras import is_installed, require
from topkcrawl.messages import ProgressLine, printable
from topkcrawl.search import vectors
from topkcrawl.store.database import one_line, outlasting_faults

logger = logging.getLogger(__name__)

NO_MODEL = "none"
WORTH_PROGRESS = 200  # lists
TOO_MANY_TO_WAIT = 2000  # about two minutes
LOGGED_PROGRESS_SECONDS = 30
REQUEST_WAIT_SECONDS = 0.5
RETRY_SECONDS = 600


class SentenceModel:
    def __init__(self, name: str, in_background: bool) -> None:
        self._name, self._in_background = name, in_background
        self._loaded: tuple[Encoder, vectors.VectorTable] | None = None
        self._lock, self._next_try, self._has_warned = Lock(), 0.0, False
        self._is_put_off = False

    def ready(self) -> tuple[Encoder, vectors.VectorTable] | None:
        """The encoder and the vectors, or None. In the background, it gives what it has so far."""
        if self._name.lower() == NO_MODEL or self._is_put_off or monotonic() < self._next_try:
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

    def lists_to_index(self) -> int | None:
        """How many are left, while the model is loaded or lists are indexed in the background."""
        return vectors.count_pending() if self._lock.locked() else None

    @contextmanager
    def answering_first(self) -> Iterator[None]:
        """If indexing would take long, searches go by words, and it follows when they are done."""
        is_used = self._name.lower() != NO_MODEL and is_installed("semantic")
        self._is_put_off = is_put_off = is_used and vectors.count_pending() > TOO_MANY_TO_WAIT
        try:
            yield
        finally:
            self._is_put_off = False
        if is_put_off:
            sys.stdout.flush()
            note = "That search went by words alone. Ctrl-C stops indexing; the next one goes on."
            print(note, file=sys.stderr)
            self.ready()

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
            self._index(self._loaded[0], count)

    def _index(self, encoder: Encoder, count: int) -> None:
        """Shows its progress on one line in a terminal, and elsewhere on a new one now and then."""
        if is_long := count >= WORTH_PROGRESS:
            print(f"Indexing {count:,} lists for search by meaning.", file=sys.stderr)
        line, done, logged = ProgressLine(), 0, monotonic()
        try:
            for size in vectors.encode_pending(encoder):
                done += size
                text = f"Indexed {done:,} of {max(done, count):,} lists"
                if is_long and sys.stderr.isatty() and not self._in_background:
                    line.draw(text)
                elif monotonic() - logged >= LOGGED_PROGRESS_SECONDS:
                    print(text, file=sys.stderr)
                    logged = monotonic()
        finally:
            line.erase()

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
