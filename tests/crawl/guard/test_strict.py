"""Connections go only to this file's own servers: 127.0.0.2 is allowed, and 127.0.0.1 is not."""

import json
import socket
from select import select

import pytest
from scrapy import Spider
from scrapy.crawler import Crawler

from tests.mockserver import Reply, resolver
from tests.mockserver.pages import list_page, redirect, refresh, sitemap
from tests.mockserver.tls import self_signed
from tests.mockserver.tripwire import ALLOWED, GUARDED, PRIVATE, REACH, REACHED
from topkcrawl.crawl.guard.addon import GuardCheck
from topkcrawl.errors import BadInput


def test_a_crawl_that_lost_the_add_on_does_not_start():
    with pytest.raises(BadInput, match="Guard in ADDONS"):
        GuardCheck.from_crawler(Crawler(Spider, {"PUBLIC_ADDRESSES_ONLY": True}))


def test_no_request_reaches_a_private_address(allowed, private, new_site, crawl, tmp_path):
    secure = new_site(host=ALLOWED, tls=self_signed(tmp_path / "site.pem", "secure.test"))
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
