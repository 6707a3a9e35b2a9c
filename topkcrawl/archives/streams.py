"""Opens an archive, here or through fsspec, as a stream of unpacked bytes."""

import gzip
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BufferedReader, RawIOBase
from pathlib import Path
from typing import Any

from topkcrawl.errors import BadInput, cause
from topkcrawl.messages import without_password
from topkcrawl.settings import DOWNLOAD_TIMEOUT, USER_AGENT

BLOCK_SIZE = 1 << 18
BUSY_STATUSES = (429, 500, 502, 503, 504)
RETRY_DELAYS = (1, 4, 16, 64)


def scheme_of(address: str) -> str | None:
    """None for a path on this machine."""
    found = re.match(r"([a-z][a-z\d+]+)://", address, re.IGNORECASE)
    return found[1].lower() if found and found[1].lower() != "file" else None


def is_web(address: str) -> bool:
    return scheme_of(address) in ("http", "https")


def shown(address: str) -> str:
    """Without the password or the signature that a URL may carry."""
    return without_password(address.partition("?")[0] if is_web(address) else address)


def why(error: Exception) -> str:
    if status := getattr(error, "status", None):
        return f"HTTP {status}"
    if isinstance(error, FileNotFoundError):
        return "not found"
    return cause(error)


def filesystem(address: str) -> Any:
    import fsspec

    options: dict[str, Any] = {}
    if is_web(address):
        from aiohttp import ClientTimeout

        # By default a download must end in five minutes, and ours goes at extraction's pace.
        timeout = ClientTimeout(sock_connect=DOWNLOAD_TIMEOUT, sock_read=DOWNLOAD_TIMEOUT)
        headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "identity"}
        options["client_kwargs"] = {"timeout": timeout, "headers": headers, "trust_env": True}
    try:
        return fsspec.filesystem(scheme_of(address), **options)
    except (ImportError, ValueError) as error:  # fsspec names the package that a scheme needs
        raise BadInput(f"{shown(address)}: {error}") from None


@contextmanager
def opened(address: str) -> Iterator[BufferedIOBase]:
    """Python's gzip does the unpacking, since it tells a file that is cut off from a whole one."""
    with _open_remote(address) if scheme_of(address) else Path(address).open("rb") as file:
        stream = BufferedReader(_Raw(file), BLOCK_SIZE)
        yield gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(b"\x1f") else stream


def _open_remote(address: str) -> Any:
    # One plain GET: no ranges, and no HEAD for the size, which reports any fault as "not found".
    options = {"block_size": 0, "size": -1} if is_web(address) else {}
    for delay in RETRY_DELAYS:
        try:
            return filesystem(address).open(address, "rb", **options)
        except Exception as error:
            if getattr(error, "status", None) not in BUSY_STATUSES:
                raise
        time.sleep(delay)
    return filesystem(address).open(address, "rb", **options)


class _Raw(RawIOBase):
    """Lets any of fsspec's files be buffered."""

    def __init__(self, file: Any) -> None:
        self.file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.file.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
