"""Keeps an alert that was typed in a browser away from private addresses and local files."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from ipaddress import ip_address
from typing import Any
from urllib.parse import unquote_plus, urlsplit
from urllib.request import getproxies

from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.network.addresses import Networks, check_typed_url, is_permitted
from topkcrawl.urls import TARGET_WITH_HOST, web_url

# These connect from the sending thread. Others use threads of their own, or the desktop.
SERVICES = ("discord", "form", "json", "mailto", "ntfy", "slack", "tgram", "xml")
# Others, such as `template`, name a file to be read.
PARAMETERS = ("format", "from", "mode", "name", "pass", "smtp", "to", "token", "user")
REFUSAL = "its server is not at a public address, nor in TOPK_ALLOWED_NETWORKS"
PROXY_REFUSAL = "a guarded alert cannot go through a proxy; name its server in no_proxy"

_watched: ContextVar[tuple[Networks, list[str]] | None] = ContextVar("watched", default=None)


def check_target(target: str, *, is_webhook: bool = False) -> None:
    """Refuses a target by its text alone. The connection is checked again when it is made."""
    if is_webhook:
        check_typed_url(web_url(target) or target, Config.from_environment().allowed_networks)
        return
    if target.partition("://")[0].lower().removesuffix("s") not in SERVICES:
        raise BadInput(
            "give an email address, or an Apprise URL such as jsons://example.com/hook, "
            f"for one of {', '.join(SERVICES)}"
        )
    for pair in filter(None, target.partition("?")[2].replace(";", "&").split("&")):
        if unquote_plus(pair.partition("=")[0]).lower() not in PARAMETERS:
            raise BadInput(f"here, its parameters can only be {', '.join(PARAMETERS)}")
    if (parts := TARGET_WITH_HOST.fullmatch(target)) and (
        url := web_url(f"http://{parts['host']}")
    ):
        check_typed_url(url, Config.from_environment().allowed_networks)


@contextmanager
def public_connections_only(refused: list[str]) -> Iterator[None]:
    """Refuses this thread's private connections. Apprise has no hook, so this uses Python's."""
    _add_hook()
    token = _watched.set((Config.from_environment().allowed_networks, refused))
    try:
        yield
    finally:
        _watched.reset(token)


@cache
def _add_hook() -> None:
    sys.addaudithook(_check_connection)


def _check_connection(event: str, arguments: tuple[Any, ...]) -> None:
    if not (watched := _watched.get()):
        return
    allowed, refused = watched
    if event == "socket.getaddrinfo" and _is_proxy(*arguments[:2]):
        refused.append(PROXY_REFUSAL)
    elif event == "socket.connect" and not _is_permitted(arguments[1][0], allowed):
        refused.append(REFUSAL)
    else:
        return
    raise PermissionError(refused[-1])


def _is_proxy(host: str, port: int) -> bool:
    """Whether this is a configured proxy, past which no address can be checked."""
    urls = (url for scheme, url in getproxies().items() if scheme != "no")
    proxies = (urlsplit(url if "//" in url else f"//{url}") for url in urls)
    return any(proxy.hostname == host and proxy.port in (port, None) for proxy in proxies)


def _is_permitted(host: str, allowed: Networks) -> bool:
    try:
        return is_permitted(ip_address(host), allowed)
    except ValueError:  # a name or a path, which cannot be judged
        return False
