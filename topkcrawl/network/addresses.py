"""Tells public addresses from private ones, however they are written."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from scrapy.exceptions import IgnoreRequest

from topkcrawl.errors import BadInput
from topkcrawl.urls import web_url

Address = IPv4Address | IPv6Address
Networks = Sequence[IPv4Network | IPv6Network]

GLOBAL_UNICAST = IPv6Network("2000::/3")
# The last 32 bits of these are the IPv4 address that is reached.
IPV4_MAPPED = IPv6Network("::ffff:0:0/96")
NAT64 = IPv6Network("64:ff9b::/96")
ISATAP_MARKS = (b"\x00\x00\x5e\xfe", b"\x02\x00\x5e\xfe")
# `is_global` is true of these, in some releases of Python or in all.
NOT_PUBLIC = (
    ip_network("168.63.129.16/32"),  # Azure's host agent
    ip_network("192.0.0.0/24"),  # protocol assignments
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("224.0.0.0/4"),  # multicast
    ip_network("2001::/23"),  # protocol assignments, Teredo among them
    ip_network("2002::/16"),  # 6to4
    ip_network("3fff::/20"),  # documentation
)
# Endings that no public name has.
INTRANET_ENDINGS = (".corp", ".home", ".home.arpa", ".internal", ".lan", ".local", ".localdomain")
# Without the address, since whoever submitted the URL may be shown this.
NOT_PUBLIC_HOST = "{} is not a public address, nor in TOPK_ALLOWED_NETWORKS"


class Refused(IgnoreRequest):
    """A request that one of our middlewares gave up."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class PrivateAddress(Refused):
    def __init__(self, message: str) -> None:
        super().__init__("private_address", message)


def is_permitted(address: Address, allowed: Networks = ()) -> bool:
    """Whether the address is public, or in one of the allowed networks."""
    if any(address in network for network in allowed):
        return True
    if isinstance(address, IPv6Address):
        embedded = IPv4Address(address.packed[12:])
        if address in IPV4_MAPPED or address in NAT64:
            return is_permitted(embedded, allowed)
        if address not in GLOBAL_UNICAST:
            return False
        if address.packed[8:12] in ISATAP_MARKS and not is_permitted(embedded, allowed):
            return False
    return address.is_global and not any(address in network for network in NOT_PUBLIC)


def check_url(url: str, allowed: Networks = ()) -> None:
    """Raise PrivateAddress if the URL's text alone shows that a strict crawl would refuse it."""
    if not (valid := web_url(url)):
        raise PrivateAddress("PUBLIC_ADDRESSES_ONLY=1 allows only http and https addresses")
    host = urlsplit(valid).hostname or ""
    if (address := literal_address(host)) and not is_permitted(address, allowed):
        raise PrivateAddress(NOT_PUBLIC_HOST.format(host))


def check_typed_url(url: str, allowed: Networks) -> None:
    """As `check_url`, but raise BadInput, for a URL that someone has just typed."""
    try:
        check_url(url, allowed)
    except PrivateAddress as error:
        raise BadInput(f"the address is refused: {error}") from None


def look_up(host: str) -> list[Address]:
    """The host's addresses, IPv4 first. Blocks, and raises OSError for an unknown name."""
    if address := literal_address(host):
        return [address]
    try:
        answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except UnicodeError:
        raise socket.gaierror(socket.EAI_NONAME, "not a host name") from None
    addresses = dict.fromkeys(ip_address(answer[4][0]) for answer in answers)
    return sorted(addresses, key=lambda address: address.version)


def is_intranet_name(host: str) -> bool:
    """Whether the name alone shows that it is not public, as with "wiki" or "db.internal"."""
    name = host.removesuffix(".")
    return "." not in name or name.endswith(INTRANET_ENDINGS)


def literal_address(host: str) -> Address | None:
    """The address that the host stands for without a lookup, as "0x7f.1" does for 127.0.0.1."""
    host = host.lower().strip("[]").removesuffix(".")
    if host.rpartition(".")[2] == "localhost":
        return IPv4Address("127.0.0.1")
    with suppress(ValueError, OSError):
        return IPv6Address(host) if ":" in host else IPv4Address(socket.inet_aton(host))
    return None
