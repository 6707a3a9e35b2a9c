"""Decides where one crawl may connect, from its settings and the URLs that the user named."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from ipaddress import IPv4Network, IPv6Network
from typing import Any, Self

from topkcrawl.config import Config, GuardMode, guard_mode
from topkcrawl.network.addresses import (
    NOT_PUBLIC_HOST,
    Address,
    PrivateAddress,
    check_url,
    is_intranet_name,
    is_permitted,
    literal_address,
    look_up,
)
from topkcrawl.urls import DEFAULT_PORTS, origin_of

REMEDY = "; add its address there, or turn the guard off with PUBLIC_ADDRESSES_ONLY=0"
# Where only a proxy can resolve names, a lookup on this machine may hang.
LOOKUP_SECONDS = 3
_lookups = ThreadPoolExecutor(16, "lookup")


@dataclass(frozen=True)
class Policy:
    """The addresses that may be reached. Its methods may block on DNS, except `check_async`."""

    mode: GuardMode = "auto"
    allowed: tuple[IPv4Network | IPv6Network, ...] = ()
    starts: frozenset[str] = frozenset()  # the URLs that the user named
    _first_answers: dict[str, list[Address]] = field(
        default_factory=dict, init=False, compare=False
    )
    _not_found: set[str] = field(default_factory=set, init=False, compare=False)

    @classmethod
    def from_settings(cls, settings: Mapping[Any, Any]) -> Self:
        return cls(guard_mode(settings), Config.from_settings(settings).allowed_networks)

    def with_starts(self, urls: Iterable[str]) -> Self:
        """This policy with the user's start URLs. A strict one ignores them, as a stranger's."""
        return replace(self, starts=frozenset(urls)) if self.mode == "auto" else self

    def is_open(self) -> bool:
        """Whether nothing is refused: the guard is off, or every start is private or a file."""
        if self.mode == "off":
            return True
        return bool(self.starts) and all(map(self._is_private, self._named_ports))

    def resolve(self, host: str, port: int) -> list[Address]:
        """The addresses to connect to. Do not look the name up again: its answer may change.

        Raises PrivateAddress, or OSError for an unknown name.
        """
        host = host.lower().strip("[]")
        addresses = look_up(host)
        if host in self._named_ports:
            # The first answer settles whether a named host is private, so that a public site
            # cannot later point its name inward, nor pass for private and then serve pages.
            first = self._first_answers.setdefault(host, addresses)
            if self._is_named_and_private(host, port):
                return [address for address in first if not is_permitted(address, self.allowed)]
        if permitted := [address for address in addresses if is_permitted(address, self.allowed)]:
            return permitted
        if self.is_open():
            return addresses
        raise self._refusal(host)

    def check(self, url: str) -> None:
        """Raise PrivateAddress if the URL is refused, as far as this machine can tell.

        It is for a connection that we do not make ourselves, such as a proxy's.
        """
        if self.mode == "strict":
            check_url(url, self.allowed)
        if origin := origin_of(url):
            _, host, port = origin
            is_refused = self._is_private(host) and not self._is_named_and_private(host, port)
            if is_refused and not self.is_open():
                raise self._refusal(host)

    async def check_async(self, url: str) -> None:
        """As `check`, without blocking the event loop."""
        await asyncio.to_thread(self.check, url)

    def _is_named_and_private(self, host: str, port: int) -> bool:
        return port in self._named_ports.get(host, ()) and self._is_private(host)

    def _is_private(self, host: str) -> bool:
        if host not in self._first_answers and host not in self._not_found:
            try:
                self._first_answers.setdefault(host, _look_up_briefly(host))
            except OSError:
                self._not_found.add(host)
        if not (addresses := self._first_answers.get(host)):
            return is_intranet_name(host)
        # An intranet host often has a public IPv6 address beside its private IPv4 one.
        addresses = [address for address in addresses if address.version == 4] or addresses
        return not any(is_permitted(address, self.allowed) for address in addresses)

    def _refusal(self, host: str) -> PrivateAddress:
        return PrivateAddress(NOT_PUBLIC_HOST.format(host) + REMEDY * (self.mode == "auto"))

    @cached_property
    def _named_ports(self) -> dict[str, set[int]]:
        """By host. A site on one usual port may redirect to the other."""
        ports: defaultdict[str, set[int]] = defaultdict(set)
        usual = set(DEFAULT_PORTS.values())
        for _, host, port in filter(None, map(origin_of, self.starts)):
            ports[host] |= usual if port in usual else {port}
        return dict(ports)


def _look_up_briefly(host: str) -> list[Address]:
    """The host's addresses. Raises OSError for an unknown name, or a lookup that takes long."""
    if address := literal_address(host):
        return [address]
    lookup = _lookups.submit(look_up, host)
    try:
        return lookup.result(LOOKUP_SECONDS)
    finally:
        lookup.cancel()
