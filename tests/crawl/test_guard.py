"""Connections go only to this file's own servers: 127.0.0.2 is allowed, and 127.0.0.1 is not."""

import json
import socket
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from select import select

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from hypothesis import given, settings, strategies
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import Settings

from tests.mockserver import Reply, resolver
from tests.mockserver.pages import list_page, redirect, refresh, sitemap
from tests.mockserver.tripwire import ALLOWED, PRIVATE
from topkcrawl.config import Config
from topkcrawl.crawl.failures import describe
from topkcrawl.crawl.guard.addon import GuardCheck
from topkcrawl.errors import BadInput
from topkcrawl.network.addresses import PrivateAddress, check_url, is_permitted
from topkcrawl.network.policy import Policy

GUARDED = {"PUBLIC_ADDRESSES_ONLY": True, "TOPK_ALLOWED_NETWORKS": f"{ALLOWED}/31", "depth": 0}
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
# Each way out of a page, tried once for every server.
REACH = """
async function reach(host, bounce) {
  const root = `http://${host}`;
  const add = (tag, options) => new Promise((onload) => document.head.append(
    Object.assign(document.createElement(tag), options, { onload, onerror: onload })));
  const get = (url) => fetch(url, { mode: "no-cors" });
  const work = `fetch("${root}/worker", { mode: "no-cors" }).catch(() => 0)
    .then(() => { new WebSocket("ws://${host}/worker-socket").onclose = () => postMessage(0) })`;
  await Promise.allSettled([
    add("script", { src: `${root}/script` }),
    add("link", { rel: "stylesheet", href: `${root}/style` }),
    get(`${root}/fetch`),
    get(bounce),
    new Promise((done) => (new WebSocket(`ws://${host}/socket`).onclose = done)),
    new Promise((done) => (new Worker(URL.createObjectURL(new Blob([work]))).onmessage = done)),
  ]);
}
async function call(urls) {
  const peer = new RTCPeerConnection({ iceServers: [{ urls, username: "a", credential: "b" }] });
  peer.createDataChannel("");
  await peer.setLocalDescription();
  await new Promise((done) => setTimeout(done, 500));
}
"""
REACHED = {"/script", "/style", "/fetch", "/bounced", "/socket", "/worker", "/worker-socket"}


def tls_for(name, path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject, pem = x509.Name.from_rfc4514_string(f"CN={name}"), serialization.Encoding.PEM
    builder = x509.CertificateBuilder(
        subject, subject, key.public_key(), 1, now, now + timedelta(1)
    )
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), False)
    path.write_bytes(
        builder.sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(path)
    return tls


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


def test_a_crawl_that_lost_the_add_on_does_not_start():
    with pytest.raises(BadInput, match="Guard in ADDONS"):
        GuardCheck.from_crawler(Crawler(Spider, {"PUBLIC_ADDRESSES_ONLY": True}))


def test_no_request_reaches_a_private_address(allowed, private, new_site, crawl, tmp_path):
    secure = new_site(host=ALLOWED, tls=tls_for("secure.test", tmp_path / "site.pem"))
    (saved := tmp_path / "saved.html").write_text(list_page())
    secure.pages["/"] = list_page()
    allowed.pages |= {
        "/": list_page(),
        "/robots.txt": redirect(private.url(path="/robots.txt")),
        "/redirect": redirect(private.url("inside.test", "/redirected")),
        "/refresh": refresh(f"http://inside.site.test:{allowed.server_port}/"),
        "/sitemap.xml": Reply(sitemap(private.url(path="/listed")), "application/xml"),
    }
    names = {
        "site.test": [f"{PRIVATE} 127.0.0.3 {ALLOWED}"],  # nothing listens at the second
        "secure.test": [ALLOWED],
        "misnamed.test": [ALLOWED],
        "inside.test": [PRIVATE],
        "inside.site.test": [f"::ffff:{PRIVATE}"],
        "turncoat.test": [ALLOWED, PRIVATE],
    }
    sound = [
        f"http://site.test:{allowed.server_port}/",
        f"https://secure.test:{secure.server_port}/",
    ]
    spellings = [PRIVATE, "localhost", "0x7f.1", "2130706433", "[::ffff:7f00:1]", "inside.test"]
    refused = [
        *(private.url(host, f"/{number}") for number, host in enumerate(spellings)),
        *(allowed.url(path) for path in ("/redirect", "/sitemap.xml")),
        f"{sound[0]}refresh",
        f"https://inside.test:{private.port}/",
        f"http://turncoat.test:{allowed.server_port}/",  # robots.txt takes the first answer
        saved.as_uri(),
    ]
    misnamed = f"https://misnamed.test:{secure.server_port}/"  # not the certificate's name
    env = {"SSL_CERT_FILE": str(tmp_path / "site.pem"), "no_proxy": ""}
    env |= dict.fromkeys(("http_proxy", "https_proxy"), private.url())
    start = ",".join([*sound, *refused, misnamed, "http://unknown.test/"])
    result = crawl(start, sources=True, env=env, **GUARDED, **resolver.settings_for(names))

    assert private.touched == []
    assert {page["url"] for page in result.records} == set(sound)
    expected = {"private_address": len(refused), "bad_certificate": 1, "unknown_host": 1}
    assert result.counts("skipped") == expected
    assert result.stats["retry/count"] == 2 * 2  # the robots.txt of the last two, twice
    assert "uses no proxy" in result.stderr


def test_the_browser_reaches_no_private_address(allowed, private, new_site, crawl):
    other = new_site(host=ALLOWED)
    hosts = [f"other.test:{other.server_port}"]
    hosts += [f"{host}:{private.port}" for host in (PRIVATE, "localhost", "inside.test")]
    for number, host in enumerate(hosts):
        other.pages[f"/bounce/{number}"] = redirect(f"http://{host}/bounced")
    ice = [f"stun:{PRIVATE}:{private.udp_port}", f"turn:{PRIVATE}:{private.port}?transport=tcp"]
    script = f"""{REACH}
        Promise.all([
          ...{hosts}.map((host, number) => reach(host, `{other.root}/bounce/${{number}}`)),
          call({ice}),
        ]).then(() => fetch("{other.root}/done", {{ mode: "no-cors" }}));
    """
    allowed.pages |= {
        # The held script keeps the page open until it has tried everything.
        "/": list_page(extra=f"<script>{script}</script><script src=/held></script>"),
        "/held": lambda: other.closing.wait(15) and "",
        "/own": list_page(head="<script src=/own.js></script>"),
    }
    other.pages["/done"] = lambda: other.closing.set() or ""
    names = {
        "other.test": [ALLOWED],
        "inside.test": [PRIVATE],
        "own.test": [ALLOWED],
        "turncoat.test": [ALLOWED, ALLOWED, PRIVATE],  # robots.txt, the page, then its script
    }
    # Playwright itself fetches the scripts of a page on a private host that has a name.
    own = [f"http://{name}:{allowed.server_port}/own" for name in ("own.test", "turncoat.test")]
    flags = ["--no-proxy-server", "--disable-features=LocalNetworkAccessChecks"]
    with socket.create_server((PRIVATE, allowed.server_port)) as twin:
        result = crawl(
            ",".join([allowed.url(), *own]),
            sources=True,
            TOPK_RENDER="auto",
            TOPK_RENDER_TABS=1,
            TOPK_BROWSER_ARGS=json.dumps(flags),  # so that the guard alone stands in the way
            **GUARDED,
            **resolver.settings_for(names),
        )
        assert select([twin], [], [], 0)[0] == []

    assert private.touched == []
    assert [page["rendered"] for page in result.records] == [True] * 3
    assert set(other.paths) >= REACHED | {"/done"}
    askers = [seen.headers for seen in allowed.requests if seen.path == "/own.js"]
    assert [headers["Host"] for headers in askers] == [f"own.test:{allowed.server_port}"]
    assert result.stats["topk/browser_connections_refused"] > 3 * len(REACHED)
