"""Reads pasted addresses in the background, each in a child process with a time limit.

The results are files in the data folder, so that any portal that shares it can show them.
"""

import json
import logging
import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from threading import Lock, Thread
from time import monotonic, time
from typing import Any

from django.conf import settings

from topkcrawl.api.readers import borrowed_reader, end_readers
from topkcrawl.config import Config
from topkcrawl.errors import BadInput, cause
from topkcrawl.explain.preview import PreviewResult, preview_url
from topkcrawl.files.atomic import atomic_write
from topkcrawl.portal.operator.guard import crawl_settings
from topkcrawl.portal.operator.previews.mends import correct_stored_list, save_mend
from topkcrawl.processes import ChildEnded
from topkcrawl.schedules.definition import absolute_paths

logger = logging.getLogger(__name__)

AT_ONCE = 3
KEPT = 20
GRACE_SECONDS = 15
INTERRUPTED = "the portal was stopped while it read the page"


@dataclass
class Preview:
    """One reading of a pasted address, and its result."""

    id: str
    url: str
    names: list[str]  # to mend it with
    pick: int | None = None  # or the number of a guess
    started: float = field(default_factory=time)
    state: str = "reading"  # then "read" or "failed"
    reached: str = ""  # where `url` leads for now. A mend belongs to that page.
    problem: str = ""
    verdict: str = ""
    record: dict[str, Any] | None = None
    others: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)
    no_screenshot: str = ""
    not_mended: str = ""

    @property
    def screenshot(self) -> Path:
        return _folder() / f"{self.id}.jpg"

    def save(self) -> None:
        with atomic_write(_folder() / f"{self.id}.json") as draft:
            draft.write_text(json.dumps(asdict(self)))


def find(preview_id: str) -> Preview | None:
    try:
        preview = Preview(**json.loads((_folder() / f"{preview_id}.json").read_text()))
    except (OSError, TypeError, ValueError):  # gone, or of another release
        return None
    is_overdue = time() > preview.started + settings.TOPK.poll_time_cap + GRACE_SECONDS
    if preview.state == "reading" and is_overdue:
        preview.state, preview.problem = "failed", INTERRUPTED
    return preview


def recent() -> list[Preview]:
    found = filter(None, (find(path.stem) for path in _folder().glob("*.json")))
    return sorted(found, key=lambda preview: -preview.started)


def _folder() -> Path:
    config: Config = settings.TOPK
    return config.data_folder() / "previews"


class Reader:
    """Starts previews, a few at a time, and stops them with the portal."""

    def __init__(self) -> None:
        self.under_way: list[tuple[Preview, Thread]] = []
        self.is_ending = False
        self.lock = Lock()

    def start(self, url: str, names: list[str], pick: int | None = None) -> Preview:
        """Starts a preview, or returns the same one if it is under way. It does not wait."""
        with self.lock:
            self.under_way = [pair for pair in self.under_way if pair[0].state == "reading"]
            for preview, _ in self.under_way:
                if (preview.url, preview.names, preview.pick) == (url, names, pick):
                    return preview
            if len(self.under_way) >= AT_ONCE:
                raise BadInput(f"{AT_ONCE} pages are being read already; try again in a moment")
            for old in recent()[KEPT - 1 :]:
                old.screenshot.unlink(missing_ok=True)
                old.screenshot.with_suffix(".json").unlink(missing_ok=True)
            (preview := Preview(secrets.token_hex(8), url, names, pick)).save()
            (thread := Thread(target=self._read, args=[preview], daemon=True)).start()
            self.under_way.append((preview, thread))
            return preview

    def stop(self) -> None:
        self.is_ending = True
        end_readers()
        for _, thread in self.under_way:
            thread.join()

    def _read(self, preview: Preview) -> None:
        config: Config = settings.TOPK
        deadline = monotonic() + config.poll_time_cap
        changes = absolute_paths(config) | crawl_settings([preview.url])
        try:
            with borrowed_reader(changes, config.poll_time_cap) as child:
                result = child.call(preview_url, preview.url, preview.names, preview.pick, changes)
            _fill(preview, result)
        except ChildEnded as error:
            too_slow = f"it took longer than {config.poll_time_cap:g} seconds"
            why = too_slow if monotonic() > deadline else str(error)
            preview.problem = INTERRUPTED if self.is_ending else why
        except Exception as error:
            logger.warning("Could not read %s: %s", preview.url, cause(error))
            preview.problem = "the portal failed at it; its log says why"
        preview.state = "failed" if preview.problem else "read"
        with suppress(OSError):  # it then counts as interrupted
            preview.save()


def _fill(preview: Preview, result: PreviewResult) -> None:
    preview.url, preview.reached, preview.problem = result.url, result.reached, result.problem
    preview.verdict, preview.record = result.verdict, result.record
    preview.no_screenshot, preview.not_mended = result.no_screenshot, result.not_mended
    preview.others, preview.guesses = result.others, result.guesses
    if result.jpeg:
        preview.screenshot.write_bytes(result.jpeg)
    if result.rule:
        try:
            save_mend(result.rule, result.remark)
        except BadInput as error:
            preview.not_mended = str(error)
        else:
            if result.record and result.mended:
                correct_stored_list(result.record, *result.mended)


reader = Reader()
