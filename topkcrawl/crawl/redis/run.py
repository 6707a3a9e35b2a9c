"""One worker's connection to a shared run. A failure of Redis ends here, as one message."""

import json
import logging
from collections.abc import Callable
from hashlib import sha256
from threading import Event, Thread
from time import monotonic
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from redis import RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry
from scrapy_redis import get_redis

from topkcrawl.crawl.redis.script import SCRIPT
from topkcrawl.crawl.start.arguments import Arguments
from topkcrawl.errors import BadInput
from topkcrawl.messages import counted, printable

logger = logging.getLogger(__name__)

ANSWER_SECONDS = 10
BEATS_PER_LEASE = 4
# A worker whose event loop has stood still for this many leases lets them run out.
STUCK_LEASES = 10


def crawl_key(arguments: Arguments, scheduled_run: str | None) -> str:
    """The crawl's key in Redis: the same for workers with the same arguments, in any order."""
    patterns = [pattern and pattern.pattern for pattern in (arguments.allow, arguments.deny)]
    identity = json.dumps([sorted(arguments.start), arguments.depth, patterns, scheduled_run])
    return f"topk:crawl:{sha256(identity.encode()).hexdigest()[:16]}"


class SharedRun:
    def __init__(self, url: str, key: str, lease: float, fail: Callable[[str], None]) -> None:
        self.key, self.lease, self.fail = key, lease, fail
        parts = urlsplit(url)
        self.address = parts.netloc.rpartition("@")[2] or parts.path
        try:
            self.server = get_redis(
                url=url,
                protocol=2,
                socket_timeout=ANSWER_SECONDS,
                socket_connect_timeout=ANSWER_SECONDS,
                # An action whose answer was lost may have happened, so none is repeated.
                retry=Retry(NoBackoff(), 0),
            )
        except ValueError as error:
            raise BadInput(f"TOPK_REDIS_URL: {error}") from None
        self.script = self.server.register_script(SCRIPT)
        self.worker, self.name = uuid4().hex[:12], ""
        self.settings: dict[str, str] = {}
        self.is_over = self.is_lost = self.is_resumed = False
        # Of the whole run, as of the last answer.
        self.queued = self.pages = self.lists = self.steps = 0
        self.polled_at = monotonic()
        self.has_left = Event()
        self.heartbeat = Thread(target=self._beat, daemon=True)

    def join(self, settings: dict[str, str], *, is_once: bool) -> float:
        """Join or begin the run, and return its age. With `is_once`, an ended one stays ended.

        It fails if the workers that are running have other `settings`, which are hashes by name.
        """
        self.settings = settings
        given = {"is_once": is_once, "settings": json.dumps(settings, sort_keys=True)}
        if not (joined := self.ask("join", given)):
            return 0
        self.heartbeat.start()
        self.is_resumed = joined["workers"] == 1 and self.name != self.worker
        if self.is_resumed:
            logger.warning("Resuming the unfinished shared crawl %s", self.key)
        logger.info("Worker %d of the shared crawl %s", joined["workers"], self.key)
        return float(joined["age"] / 1000)

    def leave(self, *, has_failed: bool, is_final: bool) -> int:
        """Leave the run, and return how many workers remain. With none, `is_final` ends it."""
        self.has_left.set()
        if self.heartbeat.is_alive():
            self.heartbeat.join()
        others = self.ask("leave", {"has_failed": has_failed, "is_final": is_final})
        self.server.close()
        return int(others or 0)

    def ask(self, action: str, given: object = None) -> Any:
        """Run one of the script's actions and return its result, or None once Redis has failed."""
        if self.is_lost or not (self.name or action == "join"):
            return None
        arguments = [action, self.key, self.name, self.worker, round(self.lease * 1000)]
        try:
            answer = json.loads(self.script(args=[*arguments, json.dumps(given), self.steps]))
        except (RedisError, OSError, TypeError) as error:  # the last for an unknown URL option
            self._lose(f"{'failed' if self.name else 'cannot be used'}: {error}")
            return None
        if answer.get("gone"):
            self._lose(
                "lost keys of this crawl, so pages may be missing. The same command starts afresh; "
                "if Redis evicted them, set its maxmemory-policy to noeviction"
            )
            return None
        if answer.get("is_behind"):
            self._lose("went back to an older state of this crawl. The same command resumes")
            return None
        if theirs := answer.get("other_settings"):
            differing = {name for name, _ in json.loads(theirs).items() ^ self.settings.items()}
            self._lose(
                f"has this crawl under way with another {' and '.join(sorted(differing))}. "
                "Give all workers the same, or crawl alone with -s TOPK_REDIS_URL="
            )
            return None
        if answer.get("has_discarded"):
            logger.warning("Redis lost keys of the unfinished crawl %s: starting afresh", self.key)
        self.is_over |= answer["over"]
        if "run" in answer:
            self.name, self.queued = answer["run"], answer["queued"]
            self.pages, self.lists, self.steps = answer["pages"], answer["lists"], answer["steps"]
        if freed := answer.get("freed"):
            logger.warning("A worker fell silent: queued its %s again", counted(freed, "page"))
        return answer.get("result")

    def _lose(self, what: str) -> None:
        self.is_lost = True
        # A server that does not know a command repeats its arguments.
        what = what.partition(", with args")[0]
        self.fail(printable(f"Redis at {self.address} {what}"))

    def _beat(self) -> None:
        """Renew this worker's leases, in a thread so that a slow page does not hold that up."""
        while not self.has_left.wait(self.lease / BEATS_PER_LEASE):
            if monotonic() - self.polled_at < STUCK_LEASES * self.lease:
                self.ask("beat")
