"""Keeps the processes that read URLs warm between calls.

Twisted's reactor must not run in the caller's process, and a new process takes seconds to load.
A reader takes one call at a time, so killing it costs no other call. Calls that overlap get one
each.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Timer
from typing import Any

from topkcrawl.config import Config
from topkcrawl.extraction.options import Options
from topkcrawl.processes import CallServer, inherited_environment

IDLE_SECONDS = 120
# Scrapy reads these once in a process.
PROCESS_SETTINGS = ("ASYNCIO_", "DNS", "LOG_STDOUT", "REACTOR_", "TWISTED_")

# Whoever pops a reader owns it. That is atomic, and needs no lock that a fork could inherit held.
_idle: dict[CallServer, tuple[object, Timer]] = {}
_busy: set[CallServer] = set()
_is_ending = Event()


@contextmanager
def borrowed_reader(
    settings: Mapping[str, Any], seconds: float | None = None
) -> Iterator[CallServer]:
    """A process for calls with these settings, which no other thread has until the block ends.

    After `seconds` it is killed, and its call raises ChildEnded.
    """
    environment, folder = inherited_environment(), Path.cwd()
    state = environment, folder, _fixed_at_start(settings)
    reader = _take(state) or CallServer(environment=environment, folder=folder)
    _busy.add(reader)
    if _is_ending.is_set():
        reader.kill()
    deadline = Timer(seconds or 0, reader.kill)
    if seconds:
        deadline.start()
    try:
        yield reader
    finally:
        deadline.cancel()
        _busy.remove(reader)
        if not reader.is_closed:
            timer = Timer(IDLE_SECONDS, _close_if_idle, [reader])
            _idle[reader], timer.daemon = (state, timer), True
            timer.start()


def end_readers() -> None:
    """Fails the calls that are under way, and any later ones, so that a server can stop."""
    _is_ending.set()
    for reader in _busy.copy():
        reader.kill()


def _fixed_at_start(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings, and the contents of the user's models and pairs, that a reader loads once."""
    config = Config.from_settings(settings)
    fixed = {name: value for name, value in settings.items() if name.startswith(PROCESS_SETTINGS)}
    with suppress(OSError):  # the reader reports it
        fixed |= Options(knowledge=config.knowledge, models=config.models).digests()
    return fixed


def _take(state: object) -> CallServer | None:
    """An idle reader that was started in this state. If there is none, another makes room."""
    idle = _idle.copy()
    for reader, (its_state, _) in reversed(idle.items()):
        if its_state == state and _claim(reader):
            return reader
    if idle:
        _close_if_idle(next(iter(idle)))
    return None


def _claim(reader: CallServer) -> bool:
    if entry := _idle.pop(reader, None):
        entry[1].cancel()
    return bool(entry)


def _close_if_idle(reader: CallServer) -> None:
    if _claim(reader):
        reader.close()
