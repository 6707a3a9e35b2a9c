"""Tells the user about the pages that gave no list: in a run's summary, and in TOPK_SKIPPED."""

import json
import logging
import shlex
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from topkcrawl.errors import cause
from topkcrawl.extraction.guesses import guessed_records, in_short
from topkcrawl.extraction.options import Options
from topkcrawl.items import Source
from topkcrawl.messages import masked, printable, without_password
from topkcrawl.records import Json, timestamp

logger = logging.getLogger(__name__)

# Reasons for skipping a page that announces a list.
DOUBTFUL = ("low_confidence", "incomplete", "no_candidates", "rule_unmatched")
# For any other reason, the page is not the one that was asked for, or cannot be read.
WORTH_A_GUESS = (*DOUBTFUL, "no_list_title")
MAX_DOUBTFUL = 3


class Skip(NamedTuple):
    url: str
    reason: str
    guess: Json | None = None


def best_guess(source: Source, options: Options) -> Json | None:
    return next(iter(guessed_records(source, options, 1)), None)


class SkipLog:
    """Appends a JSON line for each page. A failure is reported once, and the run goes on."""

    def __init__(self, path: Path) -> None:
        self.path, self.has_failed = path, False
        self._append(b"")  # so that a run with no skips leaves an empty file

    def write(self, skip: Skip) -> None:
        line = skip._asdict() | {"url": without_password(skip.url)}
        line["at"] = timestamp(datetime.now(UTC))
        self._append(json.dumps(line, ensure_ascii=False).encode(errors="replace") + b"\n")

    def _append(self, line: bytes) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(line)
        except OSError as error:
            if not self.has_failed:
                logger.error("Could not write to TOPK_SKIPPED, %s: %s", self.path, cause(error))
            self.has_failed = True


def doubtful_lines(doubtful: Sequence[Skip]) -> Iterator[str]:
    """The lines of a summary that name the first doubtful pages."""
    for skip in doubtful:
        yield printable(f"Doubtful: {masked(skip.url)} ({skip.reason})")
    if doubtful:
        yield "To see what a page may hold, run: topkcrawl extract PAGE --guesses"


def guess_lines(source: Source, options: Options, page: Sequence[str]) -> Iterator[str]:
    """Short guesses for a page that gave no list. `page` are the arguments that name it."""
    if guesses := guessed_records(source, options):
        yield "The page may hold one of these lists:"
        for number, guess in enumerate(guesses, 1):
            yield f"  {number}. {printable(in_short(guess))}"
        command = printable(masked(shlex.join(["topkcrawl", "extract", *page])))
        yield f"To see them whole: {command} --guesses"
        if page[0] == "-":  # standard input has no address to keep a rule for
            yield f"To take one: {command} --pick 1"
        else:
            yield f"To take one, and keep it for later crawls: {command} --pick 1 --save"
