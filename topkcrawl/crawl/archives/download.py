"""Downloads one file as a stream, which waits out refusals and resumes where it broke."""

import re
import ssl
import zlib
from io import RawIOBase
from time import sleep, time
from typing import Any
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import HTTPError

from topkcrawl.crawl.archives.backoff import Backoff
from topkcrawl.errors import cause
from topkcrawl.network.addresses import PrivateAddress
from topkcrawl.network.policy import Policy
from topkcrawl.network.retry_after import seconds_to_wait
from topkcrawl.network.session import guarded_session
from topkcrawl.settings import DOWNLOAD_TIMEOUT, USER_AGENT

# Common Crawl throttles with 403 as well as 503.
BUSY_STATUSES = (403, 408, 429, 500, 502, 503, 504)
CHANGED = "it changed on the server during the download"
SKIP_SIZE = 1 << 18


class Busy(Exception):
    """The server refused or broke off, and a later request may succeed."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class Download(RawIOBase):
    def __init__(self, url: str, backoff: Backoff, policy: Policy) -> None:
        self.url, self.backoff = url, backoff
        self.session = guarded_session(policy.with_starts([url]))
        self.host = urlsplit(url).netloc.rpartition("@")[2].lower()
        self.response: requests.Response | None = None
        self.asked_at = 0.0
        self.is_flowing = False  # whether this response has given new bytes
        self.position = self.checksum = 0  # of the bytes given so far
        self.size: int | None = None
        self.version: str | None = None  # the ETag, or else Last-Modified

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read_with_retries(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._close_response()
        self.session.close()
        super().close()

    def _read_with_retries(self, size: int) -> bytes:
        began, failures = time(), 0
        while self.position != self.size:
            try:
                return self._read(size)
            except Busy as busy:
                was_flowing = self.is_flowing
                self._close_response()
                if was_flowing:  # as when the server drops a reader that is slow
                    continue
                if not self.backoff.refused(self.host, str(busy), busy.retry_after, began):
                    raise OSError(self.backoff.state(self.host).cause or str(busy)) from None
            # Others may end the shared pause, when the trouble is with this file alone.
            failures += 1
            sleep(self.backoff.pause(failures))
        return b""

    def _read(self, size: int) -> bytes:
        if self.response is None:
            self._request()
        data = self._receive(size) if self.position != self.size else b""
        if not data and self.size not in (None, self.position):
            raise Busy("the download breaks off")
        if not self.is_flowing:
            self.is_flowing = True
            self.backoff.answered(self.host, self.asked_at)
        self.position += len(data)
        self.checksum = zlib.crc32(data, self.checksum)
        if not data:
            self.size = self.position
        return data

    def _receive(self, size: int) -> bytes:
        assert self.response is not None
        try:
            return self.response.raw.read1(size, decode_content=False) or b""
        except (HTTPError, OSError):
            raise Busy("the download breaks off") from None

    def _request(self) -> None:
        self.backoff.await_turn(self.host)
        self.asked_at = time()
        self.response = response = self._get()
        status, headers = response.status_code, response.headers
        version = headers.get("ETag") or headers.get("Last-Modified")
        if status in BUSY_STATUSES:
            wait = seconds_to_wait(headers.get("Retry-After", ""), headers.get("Date", ""))
            raise Busy(f"HTTP {status}", wait)
        if status == 200:
            self.size, self.version = response.raw.length_remaining, version
            self._skip_what_was_read()
        elif status == 206:
            self._check_part(headers.get("Content-Range", ""), version)
        elif status == 416 and self.position:
            if headers.get("Content-Range") != f"bytes */{self.position}" or self.size:
                raise OSError(CHANGED)
            self.size = self.position  # it broke after its last byte
        else:
            self.backoff.answered(self.host, self.asked_at)
            raise OSError("not found" if status == 404 else f"HTTP {status}")

    def _get(self) -> requests.Response:
        headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "identity"}
        if self.position:
            headers["Range"] = f"bytes={self.position}-"
            if self.version and not self.version.startswith("W/"):
                headers["If-Range"] = self.version
        trusted = ssl.get_default_verify_paths().cafile or True  # the system's, where it has any
        try:
            return self.session.get(
                self.url, headers=headers, stream=True, timeout=DOWNLOAD_TIMEOUT, verify=trusted
            )
        except PrivateAddress as refusal:
            raise OSError(str(refusal)) from None
        except requests.RequestException as error:
            # The outer errors quote the address, and so any signature in it.
            root: BaseException = error
            while inner := root.__cause__ or root.__context__:
                root = inner
            why = cause(root) if isinstance(root, OSError) else type(error).__name__
            was_dropped = isinstance(root, ConnectionResetError | ssl.SSLEOFError)
            is_outage = isinstance(error, requests.ConnectionError | requests.Timeout)
            # A server that has never been reached is more likely mistyped than busy.
            if was_dropped or (is_outage and self._was_reached()):
                raise Busy(why) from None
            raise OSError(why) from None

    def _was_reached(self) -> bool:
        state = self.backoff.state(self.host)
        return state.has_answered or bool(state.pauses)

    def _skip_what_was_read(self) -> None:
        """Where the server starts over, skips the bytes already given, if they still match."""
        left, checksum = self.position, 0
        while left and (data := self._receive(min(left, SKIP_SIZE))):
            left, checksum = left - len(data), zlib.crc32(data, checksum)
        if left or checksum != self.checksum:
            raise OSError(CHANGED)

    def _check_part(self, content_range: str, version: str | None) -> None:
        part = re.fullmatch(r"bytes (\d+)-\d+/(?:(\d+)|\*)", content_range.strip())
        if not part or int(part[1]) != self.position:
            raise OSError("the server sent another part than was asked for")
        size = int(part[2]) if part[2] else self.size
        if self.size not in (None, size) or (version and self.version not in (None, version)):
            raise OSError(CHANGED)
        self.size = size

    def _close_response(self) -> None:
        if self.response is not None:
            self.response.close()
        self.response, self.is_flowing = None, False
