"""These tests only read addresses, and connect to none."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import pytest
from hypothesis import given, settings, strategies
from scrapy.settings import Settings

from tests.mockserver import resolver
from tests.mockserver.tripwire import ALLOWED, PRIVATE
from topkcrawl.config import Config
from topkcrawl.crawl.failures import describe
from topkcrawl.errors import BadInput
from topkcrawl.network.addresses import PrivateAddress, check_url, is_permitted
from topkcrawl.network.policy import Policy

seeded = settings(derandomize=True, max_examples=100, deadline=None)

NOT_PUBLIC = """
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.0.9 168.63.129.16 169.254.1.1 172.31.0.1
    192.0.0.200 192.88.99.1 192.168.1.1 198.18.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 ::127.0.0.1 ::ffff:10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 100::1
    2001::1 2001:db8::1 2002:a00:1::1 2600::5efe:10.0.0.1 3fff::1 fd00::1 fe80::1%1 fec0::1 ff0e::1
"""
REFUSED_URLS = """
    http://localhost/ http://LocalHost./ http://a.localhost/ http://127.1/ http://2130706433/
    http://0x7f.1/ http://0177.0.0.1/ http://127.0.0.1./ http://0/ http://①②⑦.0.0.1/
    http://%31%32%37.0.0.1/ http://example.com@10.0.0.1/ https://[::1]:8443/ http://[::ffff:a00:1]/
    http://[::1/ http:/// file:///page.html ftp://example.com/ data:,hello example.com
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_an_address_that_is_not_public_needs_allowing(address):
    assert not is_permitted(ip_address(address))
    assert is_permitted(ip_address(address), [ip_network(address.partition("%")[0])])


@pytest.mark.parametrize("host", ["example.com", "1.2.3.4", "172.32.0.1", "[2600::1]", "0x1.0x2"])
def test_a_public_url_passes(host):
    assert check_url(f"https://{host}/news") is None


@pytest.mark.parametrize("url", REFUSED_URLS.split())
def test_a_url_is_refused_however_it_is_spelled(url):
    with pytest.raises(PrivateAddress) as refusal:
        check_url(url, [ip_network(ALLOWED)])
    assert describe(refusal.value)[0] == "private_address"


@seeded
@given(strategies.ip_addresses(v=4), strategies.sampled_from(["::ffff:", "64:ff9b::"]))
def test_an_embedded_address_is_judged_as_itself(address, prefix):
    assert is_permitted(IPv6Address(f"{prefix}{address}")) == is_permitted(address)


@seeded
@given(strategies.ip_addresses(network="10.0.0.0/8"), strategies.sampled_from(["d", "#x", "012o"]))
def test_an_address_as_one_number_is_still_that_address(address, base):
    host = format(int(address), base)
    assert Policy("strict", (ip_network("10.0.0.0/8"),)).resolve(host, 80) == [address]
    with pytest.raises(PrivateAddress):
        check_url(f"http://{host}/")


def test_only_the_permitted_answers_for_a_name_are_kept(monkeypatch):
    lookup = resolver.lookup_in({"mixed.test": [f"{PRIVATE} ::1 {ALLOWED}"]})
    monkeypatch.setattr(socket, "getaddrinfo", lookup)
    assert Policy("strict", (ip_network(ALLOWED),)).resolve("mixed.test", 80) == [
        IPv4Address(ALLOWED)
    ]


def test_allowed_networks_are_read_as_typed_or_named_as_bad():
    def read(text):
        return Config.from_settings(Settings({"TOPK_ALLOWED_NETWORKS": text})).allowed_networks

    assert list(map(str, read(" 10.1.0.0/16, FD00::/8,"))) == ["10.1.0.0/16", "fd00::/8"]
    for text in ("intranet", "10.1.2.3/8"):
        with pytest.raises(BadInput, match="TOPK_ALLOWED_NETWORKS must be CIDR ranges"):
            read(text)
