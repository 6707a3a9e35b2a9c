"""The guard without PUBLIC_ADDRESSES_ONLY. Our own server at 127.0.0.2 stands for a public one."""

import json
from threading import Event

import pytest

import topkcrawl
from tests.mockserver import Reply, resolver
from tests.mockserver.pages import list_page, redirect, sitemap
from tests.mockserver.tripwire import ALLOWED, PRIVATE, REACH, REACHED
from topkcrawl.settings import DOWNLOADER_MIDDLEWARES

PUBLIC = {"TOPK_ALLOWED_NETWORKS": ALLOWED}
REMEDY = "TOPK_ALLOWED_NETWORKS; add its address there, or turn the guard off"
# So that the guard alone stands in the way.
NO_CHECKS = "--disable-features=LocalNetworkAccessChecks"


def test_a_public_site_leads_only_to_the_private_hosts_that_were_named(
    allowed, private, site, crawl, tmp_path
):
    site.pages = dict.fromkeys(("/", "/moved"), list_page())
    allowed.pages = {
        "/": list_page(),
        "/away": redirect(private.url("inside.test")),
        "/home": redirect(site.url("/moved")),
        "/sitemap.xml": Reply(sitemap(private.url(path="/listed")), "application/xml"),
    }
    (saved := tmp_path / "saved.html").write_text(list_page())
    (tmp_path / "urls.txt").write_text("\n".join([site.url(), *map(allowed.url, allowed.pages)]))
    result = crawl(
        f"urls.txt,{saved}",
        sources=True,
        ADDONS="{}",  # the spider adds the guard all the same
        **PUBLIC,
        **resolver.settings_for({"inside.test": [PRIVATE]}),
    )
    assert private.touched == []
    read = {site.url(), site.url("/moved"), allowed.url(), saved.as_uri()}
    assert {page["url"] for page in result.records} == read
    assert result.counts("skipped") == {"private_address": 2}
    assert REMEDY in result.stderr


@pytest.mark.parametrize(
    ("is_public", "setting", "is_reached"),
    [(False, "", True), (False, "1", False), (True, "0", True)],
)
def test_private_starts_and_the_environment(
    allowed, site, new_site, crawl, is_public, setting, is_reached
):
    start = allowed if is_public else new_site()
    start.pages["/"], site.pages["/"] = redirect(site.url()), list_page()
    result = crawl(start.url(), sources=True, env={"PUBLIC_ADDRESSES_ONLY": setting}, **PUBLIC)
    assert bool(result.records) == bool(site.requests) == is_reached


def test_a_sitemap_on_disk_names_its_entries(allowed, private, site, crawl, tmp_path):
    allowed.pages["/"], site.pages["/"] = redirect(private.url()), list_page()
    (tmp_path / "sitemap.xml").write_text(sitemap(allowed.url(), site.url()))
    result = crawl("sitemap.xml", sources=True, **PUBLIC)
    assert [page["url"] for page in result.records] == [site.url()]
    assert private.touched == []


@pytest.mark.slow
def test_a_handler_of_the_user_is_kept_and_guarded(allowed, private, crawl):
    allowed.pages = {"/": list_page(), "/away": redirect(private.url("inside.test"))}
    result = crawl(
        f"{allowed.url()},{allowed.url('/away')}",
        sources=True,
        DOWNLOAD_HANDLERS=json.dumps({"http": "tests.mockserver.probe.SigningHandler"}),
        **PUBLIC,
        **resolver.settings_for({"inside.test": [PRIVATE]}),
    )
    assert {seen.headers["X-Signed"] for seen in allowed.requests} == {"yes"}
    assert len(result.records) == 1 and private.touched == []


@pytest.mark.parametrize("way", ["environment", "options"])
def test_a_private_proxy_works_and_is_asked_for_no_private_address(site, private, crawl, way):
    """No name under only.test can be looked up here."""
    scripts = ["http://cdn.only.test/a.js", "http://cdn.only.test/b.js", private.url(path="/c.js")]
    listed = ["http://only.test/", "http://only.test/away", private.url("inside.test")]
    site.pages = {
        "http://only.test/sitemap.xml": Reply(sitemap(*listed), "application/xml"),
        "http://only.test/": list_page(
            head="".join(f'<script src="{s}"></script>' for s in scripts)
        ),
        "http://only.test/away": redirect(private.url()),
        scripts[0]: Reply("", "text/javascript"),
        scripts[1]: redirect(private.url(path="/b.js")),
    }
    settings = resolver.settings_for({"inside.test": [PRIVATE]})
    settings["TOPK_BROWSER_ARGS"] = json.dumps([NO_CHECKS])
    env = {"no_proxy": "", "http_proxy": site.root}
    if way == "options":
        del env["http_proxy"]
        settings["PLAYWRIGHT_LAUNCH_OPTIONS"] = json.dumps({"proxy": {"server": site.root}})
        middlewares = DOWNLOADER_MIDDLEWARES | {"tests.mockserver.probe.ViaProxy": 1}
        settings["DOWNLOADER_MIDDLEWARES"] = json.dumps(middlewares)
        settings["MOCK_PROXY"] = site.root
    result = crawl(
        "http://only.test/sitemap.xml", sources=True, env=env, TOPK_RENDER="auto", **settings
    )
    assert [page["rendered"] for page in result.records] == [True]
    assert set(site.paths) == {*site.pages, "http://only.test/robots.txt"}
    assert private.touched == []
    assert result.counts("skipped") == {"private_address": 2}
    assert result.stats["topk/browser_connections_refused"] == 2


@pytest.mark.slow
def test_the_browser_reaches_only_the_private_hosts_that_were_named(
    allowed, private, site, crawl, tmp_path
):
    hosts = [f"{PRIVATE}:{site.server_port}", f"{PRIVATE}:{private.port}"]
    hosts += [f"{host}:{private.port}" for host in ("localhost", "inside.test")]
    for number, host in enumerate(hosts):
        allowed.pages[f"/bounce/{number}"] = redirect(f"http://{host}/bounced")
    ice = [f"stun:{PRIVATE}:{private.udp_port}", f"turn:{PRIVATE}:{private.port}?transport=tcp"]
    script = f"""{REACH}
        Promise.all([
          ...{hosts}.map((host, number) => reach(host, `/bounce/${{number}}`)), call({ice}),
        ]).then(() => fetch("/done"));
    """
    done = Event()
    allowed.pages |= {
        "/": list_page(extra=f"<script>{script}</script><script src=/held></script>"),
        "/held": lambda: done.wait(15) and "",
        "/done": lambda: done.set() or "",
    }
    site.pages["/"] = list_page()
    result = crawl(
        f"{allowed.url()},{site.url()}",
        sources=True,
        TOPK_RENDER="auto",
        TOPK_BROWSER_ARGS=json.dumps([NO_CHECKS, "--no-proxy-server"]),
        **PUBLIC,
        **resolver.settings_for({"inside.test": [PRIVATE]}),
    )
    assert done.is_set() and private.touched == []
    assert [page["rendered"] for page in result.records] == [True] * 2
    assert set(site.paths) >= REACHED
    assert result.stderr.count(REMEDY) == 1


@pytest.mark.slow
def test_private_starts_keep_the_resolver_rules_and_a_saved_page_is_offline(
    site, new_site, private, crawl, tmp_path
):
    other = new_site()
    site.pages["/"] = list_page(head=f"<script src=//cdn.test:{other.server_port}/a.js></script>")
    call = f"new WebSocket('ws://{PRIVATE}:{private.port}'); setTimeout(() => 0, 300)"
    (saved := tmp_path / "saved.html").write_text(list_page(extra=f"<script>{call}</script>"))
    rules = f"--host-resolver-rules=MAP cdn.test {PRIVATE}, MAP * ~NOTFOUND, EXCLUDE {PRIVATE}"
    result = crawl(
        f"{site.url()},{saved}",
        sources=True,
        TOPK_RENDER="auto",
        TOPK_RENDER_TABS=1,
        TOPK_BROWSER_ARGS=json.dumps([rules, NO_CHECKS]),
    )
    assert [page["rendered"] for page in result.records] == [True] * 2
    assert other.paths == ["/a.js"] and private.touched == []


@pytest.mark.slow
def test_explain_and_its_screenshot_are_guarded(allowed, private, run):
    allowed.pages["/"] = list_page(head="<link rel=stylesheet href=/a.css>")
    allowed.pages["/a.css"] = redirect(private.url(path="/a.css"))
    env = PUBLIC | {"TOPK_BROWSER_ARGS": json.dumps([NO_CHECKS, "--no-proxy-server"])}
    result = run("topkcrawl", "explain", allowed.url(), env=env)
    assert result.status == 0 and "No screenshot" not in result.stderr
    assert allowed.paths.count("/a.css") == 2 and private.touched == []


@pytest.mark.slow
def test_fetch_is_guarded(allowed, private, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    allowed.pages["/"] = redirect(private.url())
    with pytest.raises(topkcrawl.FetchError, match=REMEDY):
        topkcrawl.fetch(allowed.url(), settings=PUBLIC | {"TOPK_RENDER": "never"})
    assert private.touched == []


@pytest.mark.parametrize("path", ["/a.warc.gz", "/warc.paths", "/*.warc.gz"])
@pytest.mark.slow
def test_an_archive_does_not_redirect_to_a_private_address(allowed, private, run, path):
    allowed.other_page = lambda path: redirect(private.url(path=path))
    result = run(
        "topkcrawl",
        *("extract", allowed.url(path), "-s", f"TOPK_ALLOWED_NETWORKS={ALLOWED}"),
        env={"no_proxy": "*"},
    )
    assert result.status == 1 and REMEDY in result.stderr
    assert private.touched == []
