"""Opens an archive, here, over HTTP or through fsspec, as a stream of unpacked bytes."""

import gzip
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from io import BufferedIOBase, BufferedReader, FileIO
from typing import TYPE_CHECKING, Any

from topkcrawl.crawl.archives.backoff import Backoff
from topkcrawl.crawl.archives.hosts import local_backoff
from topkcrawl.errors import BadInput, cause
from topkcrawl.messages import without_password
from topkcrawl.settings import DOWNLOAD_TIMEOUT, USER_AGENT

if TYPE_CHECKING:
    from topkcrawl.network.policy import Policy

BLOCK_SIZE = 1 << 18


def scheme_of(address: str) -> str | None:
    """The address's scheme, or None for a path on this machine."""
    found = re.match(r"([a-z][a-z\d+]+)://", address, re.IGNORECASE)
    return found[1].lower() if found and found[1].lower() != "file" else None


def is_web(address: str) -> bool:
    return scheme_of(address) in ("http", "https")


def shown(address: str) -> str:
    """The address for a message, without the password or the signature that it may carry."""
    return without_password(address.partition("?")[0] if is_web(address) else address)


def why(error: Exception) -> str:
    if status := getattr(error, "status", None):
        return f"HTTP {status}"
    if isinstance(error, FileNotFoundError):
        return "not found"
    return cause(error)


def filesystem(address: str, policy: "Policy | None" = None) -> Any:
    """fsspec's file system for the address. Raises BadInput if there is none."""
    import fsspec

    options: dict[str, Any] = {}
    if is_web(address):  # for a glob over a server's index pages
        from aiohttp import ClientTimeout

        from topkcrawl.network.policy import Policy

        timeout = ClientTimeout(sock_connect=DOWNLOAD_TIMEOUT, sock_read=DOWNLOAD_TIMEOUT)
        headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "identity"}
        options["client_kwargs"] = {"timeout": timeout, "headers": headers, "trust_env": True}
        options["middlewares"] = (partial(_checked, (policy or Policy()).with_starts([address])),)
    try:
        return fsspec.filesystem(scheme_of(address), **options)
    except (ImportError, ValueError) as error:  # fsspec names the package that a scheme needs
        raise BadInput(f"{shown(address)}: {error}") from None


async def _checked(policy: "Policy", request: Any, send: Any) -> Any:
    """Checks a request against the policy. aiohttp calls this for each redirect too."""
    await policy.check_async(str(request.url))
    return await send(request)


@contextmanager
def opened(
    address: str, backoff: Backoff | None = None, policy: "Policy | None" = None
) -> Iterator[BufferedIOBase]:
    """Opens an archive. Python's gzip unpacks it, since that tells a cut file from a whole one."""
    with ExitStack() as stack:
        file: Any
        if is_web(address):
            from topkcrawl.crawl.archives.download import Download  # needs the cluster extra
            from topkcrawl.network.policy import Policy

            backoff = backoff or stack.enter_context(local_backoff())
            file = Download(address, backoff, policy or Policy())
        elif scheme_of(address):
            file = filesystem(address).open(address, "rb")
        else:
            file = FileIO(address)
        stream = BufferedReader(stack.enter_context(file), BLOCK_SIZE)
        yield gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(b"\x1f") else stream
