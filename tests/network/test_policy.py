"""127.0.0.2 stands for a public host, and 127.0.0.1 for a private one."""

import socket
from ipaddress import ip_address, ip_network
from threading import Event

import pytest
from scrapy.settings import Settings

from tests.mockserver import resolver
from tests.mockserver.pages import redirect
from tests.mockserver.tls import self_signed
from tests.mockserver.tripwire import ALLOWED, PRIVATE
from topkcrawl.config import guard_mode
from topkcrawl.errors import BadInput
from topkcrawl.network import policy as policies
from topkcrawl.network.addresses import PrivateAddress
from topkcrawl.network.policy import Policy
from topkcrawl.network.session import guarded_session


def policy(*starts, mode="auto"):
    return Policy(mode, (ip_network(ALLOWED),)).with_starts(starts)


def permits(policy, url):
    try:
        policy.check(url)
    except PrivateAddress:
        return False
    return True


@pytest.fixture
def names(monkeypatch):
    known = {"public.test": [ALLOWED], "wiki.test": [PRIVATE], "db.test": [PRIVATE]}
    monkeypatch.setattr(socket, "getaddrinfo", resolver.lookup_in(known))
    return known


def test_the_setting_comes_before_the_environment(monkeypatch):
    monkeypatch.delenv("PUBLIC_ADDRESSES_ONLY", raising=False)
    assert guard_mode(Settings()) == "auto"
    monkeypatch.setenv("PUBLIC_ADDRESSES_ONLY", "1")
    assert guard_mode(Settings({"PUBLIC_ADDRESSES_ONLY": None})) == "strict"
    for value, mode in ((False, "off"), ("0", "off"), (" Auto", "auto"), ("TRUE", "strict")):
        assert guard_mode(Settings({"PUBLIC_ADDRESSES_ONLY": value})) == mode
    with pytest.raises(BadInput, match="must be auto, 0 or 1"):
        guard_mode(Settings({"PUBLIC_ADDRESSES_ONLY": "maybe"}))


def test_a_named_private_host_is_open_on_its_port_alone(names):
    mixed = policy("http://public.test/", "http://Wiki.test/a", "http://localhost:3000/")
    assert permits(mixed, "https://wiki.test/b") and permits(mixed, "http://localhost:3000/b")
    for url in ("http://wiki.test:81/", "http://localhost:3001/", "http://db.test/"):
        assert not permits(mixed, url)


def test_only_private_starts_open_everything(names):
    assert policy("http://wiki.test/", "file:///page.html", "http://intranet/").is_open()
    assert policy("http://public.test/", mode="off").is_open()
    assert not policy("http://wiki.test/", "http://unknown.test/").is_open()
    assert not policy("http://wiki.test/", mode="strict").is_open()
    assert not policy().is_open()


def test_a_named_host_cannot_change_sides(names):
    names |= {"in.test": [ALLOWED, PRIVATE], "out.test": [PRIVATE, ALLOWED]}
    inward, outward = policy("http://in.test/"), policy("http://out.test/")
    assert inward.resolve("in.test", 80) == [ip_address(ALLOWED)]
    with pytest.raises(PrivateAddress):
        inward.resolve("in.test", 80)
    assert outward.is_open()
    assert outward.resolve("out.test", 80) == [ip_address(PRIVATE)]


def test_a_name_that_only_a_proxy_knows_is_judged_by_its_ending(monkeypatch):
    answered = Event()
    monkeypatch.setattr(policies, "look_up", lambda host: answered.wait(30))
    monkeypatch.setattr(policies, "LOOKUP_SECONDS", 0.01)
    guard = policy("http://public.test/", "http://named.internal/")
    assert permits(guard, "http://other.test/") and permits(guard, "http://named.internal/")
    for host in ("wiki", "db.internal.", "0x7f.1"):
        assert not permits(guard, f"http://{host}/")
    answered.set()


def test_a_session_connects_to_the_checked_address_and_verifies_the_name(
    names, new_site, private, tmp_path
):
    secure = new_site(host=ALLOWED, tls=self_signed(pem := tmp_path / "site.pem", "public.test"))
    secure.pages = {"/": redirect("/a"), "/a": "hello", "/away": redirect(private.url("db.test"))}
    names["misnamed.test"] = [ALLOWED]
    root = f"https://public.test:{secure.server_port}"
    with guarded_session(policy(root)) as session:
        session.trust_env, session.verify = False, str(pem)
        assert session.get(root).text == "hello"
        with pytest.raises(PrivateAddress):
            session.get(f"{root}/away")
        with pytest.raises(OSError, match="misnamed"):
            session.get(root.replace("public", "misnamed"))
    assert {seen.headers["Host"] for seen in secure.requests} == {root.removeprefix("https://")}
    assert private.touched == []
