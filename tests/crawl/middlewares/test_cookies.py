import json

import pytest

from tests.mockserver import Reply
from tests.mockserver.pages import CITIES, TITLE, list_page, plain_page, redirect
from tests.mockserver.resolver import settings_for

SECRET = "s3cr3t-value"


def cookies_sent(site):
    return {seen.path: seen.headers.get("Cookie") for seen in site.requests}


def line(host, name="session", shared="FALSE", path="/", secure="FALSE", expires=0):
    return f"{host}\t{shared}\t{path}\t{secure}\t{expires}\t{name}\t{SECRET}\n"


def test_cookies_go_to_their_own_hosts_alone_and_into_no_file(site, crawl, tmp_path):
    def at(host, path):
        return f"http://{host}:{site.server_port}{path}"

    (tmp_path / "cookies.txt").write_text(
        line("club.test")
        + line(".club.test", "shared", "TRUE")
        + line("club.test", "secure", secure="TRUE")
        + line("club.test", "expired", expires=1)
        + line("club.test", "elsewhere", path="/shop")
    )
    site.pages = {
        "/": plain_page("/best", at("blog.club.test", "/blog"), "/account/logout?next=/"),
        "/best": list_page(),
        "/blog": plain_page(),
        "/out": redirect(at("myclub.test", "/other")),
        "/other": plain_page(),
    }
    names = {host: ["127.0.0.1"] for host in ("club.test", "blog.club.test", "myclub.test")}
    result = crawl(
        f"{at('club.test', '/')},{at('club.test', '/out')}",
        TOPK_COOKIES="cookies.txt",
        LOG_FILE="crawl.log",
        LOG_LEVEL="DEBUG",
        **settings_for(names),
    )

    sent = cookies_sent(site)
    assert sorted(sent["/best"].split("; ")) == [f"session={SECRET}", f"shared={SECRET}"]
    assert (sent["/blog"], sent["/other"]) == (f"shared={SECRET}", None)
    assert result.counts("skipped")["logout_link"] == 1 and "/account/logout?next=/" not in sent
    assert len(result.records) == 1
    assert SECRET not in (tmp_path / "crawl.log").read_text() + json.dumps(result.records)


def test_a_cookie_header_goes_to_the_start_hosts(site, allowed, crawl):
    site.pages = {"/": Reply(status=302, headers={"Location": "/a", "Set-Cookie": "b=new"})}
    site.pages["/a"], allowed.pages["/"] = redirect(allowed.url()), plain_page()
    start = site.url().replace("127.0.0.1", "localhost")
    crawl(start, DEFAULT_REQUEST_HEADERS=json.dumps({"cookie": "a=1; b=2"}))
    assert [cookies_sent(site)[path] for path in ("/", "/a")] == ["a=1; b=2", "a=1; b=new"]
    assert cookies_sent(allowed)["/"] is None


def test_the_browser_has_the_cookies_and_the_local_storage(site, crawl, tmp_path):
    cookie = {"name": "session", "value": SECRET, "domain": "127.0.0.1", "httpOnly": True}
    refused = cookie | {"name": "__Secure-but-not", "path": "/none"}
    storage = {"origin": site.root, "localStorage": [{"name": "id", "value": "open"}]}
    state = {"cookies": [refused, cookie], "origins": [storage]}
    (tmp_path / "state.json").write_text(json.dumps(state))
    load = "fetch(`/${localStorage.id}`).then(r => r.text()).then(t => document.body.innerHTML = t)"
    site.pages = {"/": f"<title>{TITLE}</title><body><script>{load}</script>", "/open": list_page()}
    result = crawl(site.url(), TOPK_COOKIES="state.json", TOPK_RENDER="auto", depth=0)
    assert cookies_sent(site)["/"] == cookies_sent(site)["/open"] == f"session={SECRET}"
    assert [item["name"] for item in result.records[0]["items"]] == CITIES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"session={SECRET}", "line 1 lacks the seven fields"),
        (line("127.0.0.1", expires=1), "no unexpired cookie for the start pages"),
    ],
)
def test_a_useless_file_is_reported_without_its_content(site, crawl, tmp_path, content, message):
    (tmp_path / "cookies.txt").write_text(content)
    stderr = crawl(site.url(), TOPK_COOKIES="cookies.txt").stderr
    assert message in stderr and SECRET not in stderr


@pytest.mark.slow
def test_a_schedule_reads_the_file_at_each_run(site, run, tmp_path):
    site.pages = {"/": list_page()}
    (file := tmp_path / "cookies.txt").write_text(line("127.0.0.1", "old"))
    options = ["-a", f"start={site.url()}", "-sTOPK_COOKIES=cookies.txt", "-sTOPK_RENDER=never"]
    assert run("topkcrawl", "schedule", "add", "club", "--every", "1d", *options).status == 0
    file.write_text(line("127.0.0.1", "new"))
    assert run("topkcrawl", "schedule", "run", "club", cwd=tmp_path / "data").status == 0
    assert cookies_sent(site)["/"] == f"new={SECRET}"
