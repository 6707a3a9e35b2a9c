import asyncio
import multiprocessing
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import topkcrawl
from tests.helpers.waiting import are_gone, wait_for
from tests.mockserver import Reply, paged
from tests.mockserver.faults import Held
from tests.mockserver.pages import CITIES, list_page, plain_page, sitemap

pytestmark = pytest.mark.usefixtures("isolated")
QUICK = {"TOPK_RENDER": "never", "DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": 0, "RETRY_TIMES": 0}


def fetch(url, **options):
    return topkcrawl.fetch(url, settings=QUICK, **options)


def names(ranked):
    return [item.name for item in ranked.items]


def test_later_pages_are_read_inside_a_running_loop(site):
    site.pages = paged.series(["/cities", "/cities/2"])

    async def cell():
        return fetch(site.url("/cities"))

    assert names(asyncio.run(cell())) == paged.CITIES


@pytest.mark.parametrize("url", ["", "page.html", "ftp://127.0.0.1/", "<h1>Top 5</h1>"])
def test_what_is_no_address_is_refused(url):
    with pytest.raises(ValueError, match="no http or https address"):
        topkcrawl.fetch(url)


@pytest.mark.parametrize("text", ["https://example.com/best", " example.com/best\n"])
def test_extract_warns_of_an_address(text):
    with pytest.warns(UserWarning, match=r"topkcrawl\.fetch") as caught:
        assert topkcrawl.extract(text) is None
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("error")
def test_extract_gives_a_part_on_request():
    part = paged.series(["/1", "/2"])["/1"]
    assert topkcrawl.extract(part) is None
    assert topkcrawl.extract("") is None
    ranked = topkcrawl.extract(part, partial=True)
    assert (names(ranked), ranked.complete) == (paged.CITIES[:6], False)


@pytest.mark.slow
def test_a_rendered_list_is_the_commands(site, run):
    site.pages = {"/": paged.growing("<button onclick=more()>Load more</button>"), "/ping": ""}
    ranked = topkcrawl.fetch(site.url())
    (printed,) = run("topkcrawl", "extract", site.url()).printed
    assert ranked.rendered and names(ranked) == paged.CITIES
    assert ranked.to_dict() == printed | {"fetched_at": ranked.fetched_at}


@pytest.mark.slow
def test_it_works_from_threads_and_again(site, capfd):
    site.pages = {"/café": list_page(), "/caf%C3%A9": list_page(), "/contact": plain_page()}
    with ThreadPoolExecutor(2) as pool:
        found, nothing = pool.map(fetch, [site.url("/café"), site.url("/contact")])
    assert nothing is None
    assert names(found) == names(fetch(site.url("/café"))) == CITIES
    assert capfd.readouterr() == ("", "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "why"),
    [("/gone", "HTTP 404"), ("/private", "robots"), ("/map", "other pages"), ("/a", "not a page")],
)
def test_a_page_that_cannot_be_had_raises(site, capfd, path, why):
    site.pages = {
        "/robots.txt": Reply("User-agent: *\nDisallow: /private", "text/plain"),
        "/private": list_page(),
        "/map": Reply(sitemap(site.url("/private")), "application/xml"),
        "/a": Reply(b"%PDF-1.4", "application/pdf"),
    }
    with pytest.raises(topkcrawl.FetchError, match=why):
        fetch(site.url(path))
    assert "/private" not in site.paths
    assert capfd.readouterr() == ("", "")


@pytest.mark.slow
def test_bad_settings_raise(site, tmp_path):
    with pytest.raises(ValueError, match="closest is TOPK_RENDER"):
        topkcrawl.fetch(site.url(), settings={"TOPK_RENDR": "never"})
    no_browser = {"TOPK_RENDER": "always", "TOPK_BROWSER_PATH": tmp_path / "absent"}
    with pytest.raises(topkcrawl.FetchError, match="TOPK_RENDER is always"):
        topkcrawl.fetch(site.url(), settings=no_browser)


@pytest.mark.slow
def test_a_part_is_given_on_request_or_by_the_environment(site, monkeypatch, caplog):
    site.pages = {"/1": paged.series(["/1", "/2"])["/1"]}
    assert names(fetch(site.url("/1"), partial=True)) == paged.CITIES[:6]
    monkeypatch.setenv("TOPK_PARTIAL", "1")
    assert fetch(site.url("/1")).complete is False
    assert fetch(site.url("/1"), partial=False) is None
    assert "partial=True" in caplog.text


@pytest.mark.slow
def test_names_and_saved_rules_choose_the_list(site, run, tmp_path, monkeypatch):
    site.pages = {"/": paged.page(paged.entries(range(1, 13)))}
    topics = fetch(site.url(), like=["Trains", "Visas"])
    assert names(topics)[:2] == ["Trains", "Ferries"]
    assert fetch(site.url(), like="Atlantis") is None
    run("topkcrawl", "extract", site.url(), "--like=Trains", "--like=Visas", "--save")
    monkeypatch.setenv("TOPK_DATABASE_URL", f"sqlite:///{tmp_path / 'unused.db'}")
    assert names(fetch(site.url())) == names(topics)
    assert not (tmp_path / "unused.db").exists()


@pytest.mark.slow
def test_ctrl_c_leaves_no_process(site):
    site.pages = {"/": site.hang}
    program = f"import topkcrawl; topkcrawl.fetch({site.url()!r})"
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as script:
        while not site.paths and script.poll() is None:
            time.sleep(0.1)
        children = psutil.Process(script.pid).children(recursive=True)
        script.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in script.communicate(timeout=30)[1]
    _, alive = psutil.wait_procs(children, timeout=10)
    assert children and [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "call", ["topkcrawl.fetch(url)", "main(['explain', url])", "main(['extract', url])"]
)
def test_a_killed_program_leaves_no_reader_worker_or_browser(site, call):
    held = Held("")
    site.pages = {"/": list_page(head="<script src=/a.js></script>"), "/a.js": held}
    program = f"import topkcrawl; from topkcrawl.cli import main; url = {site.url()!r}; {call}"
    with subprocess.Popen([sys.executable, "-c", program]) as script:
        held.wait()
        started = psutil.Process(script.pid).children(recursive=True)
        assert any("chrom" in process.name() for process in started)
        script.kill()
        wait_for(lambda: are_gone(started))
    held.release()


def readers():
    return [p for p in psutil.Process().children() if p.children()]


@pytest.mark.slow
def test_calls_share_a_reader_and_nothing_else(site):
    login = Reply(list_page(), headers={"Set-Cookie": "session=1"})
    site.pages = {"/": login}
    assert names(fetch(site.url())) == CITIES
    before = readers()

    site.pages["/"] = list_page(CITIES[::-1])
    own = QUICK | {"USER_AGENT": "other"}
    assert names(topkcrawl.fetch(site.url(), settings=own)) == CITIES[::-1]
    assert site.requests[-1].headers["User-Agent"] == "other"
    with pytest.raises(topkcrawl.FetchError, match="public"):
        topkcrawl.fetch(site.url(), settings=QUICK | {"PUBLIC_ADDRESSES_ONLY": 1})
    assert fetch(site.url(), like="Atlantis") is None
    assert fetch(site.url())
    assert site.requests[-1].headers["User-Agent"].startswith("topkcrawl")
    site.pages["/robots.txt"] = Reply("User-agent: *\nDisallow: /", "text/plain")
    with pytest.raises(topkcrawl.FetchError, match="robots"):
        fetch(site.url())
    assert not any("Cookie" in seen.headers for seen in site.requests)
    assert readers() == before


@pytest.mark.slow
def test_an_edited_file_of_pairs_is_read_again(site, tmp_path):
    site.pages = {"/": list_page()}
    (pairs := tmp_path / "pairs.csv").write_text("concept,instance\ncity,Lisbon\n")
    settings = QUICK | {"TOPK_KNOWLEDGE": pairs}
    assert topkcrawl.fetch(site.url(), settings=settings)
    pairs.write_text("")
    with pytest.raises(ValueError, match="TOPK_KNOWLEDGE"):
        topkcrawl.fetch(site.url(), settings=settings)


@pytest.mark.slow
def test_calls_keep_the_pace_that_a_site_asks_for(site):
    rules = Reply("User-agent: *\nCrawl-delay: 1", "text/plain")
    site.pages = {"/": plain_page(), "/robots.txt": rules}
    fetch(site.url())
    fetch(site.url())
    _, first, _, second = (seen.at for seen in site.requests)
    assert second - first >= 1


@pytest.mark.slow
def test_a_page_that_hangs_holds_up_no_other_thread_and_a_fork_has_its_own_reader(site):
    site.pages = {"/": list_page(), "/held": (held := Held(list_page()))}
    assert fetch(site.url())
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(fetch, site.url("/held"))
        held.wait()
        assert fetch(site.url())
        with multiprocessing.get_context("fork").Pool(1) as forks:
            assert names(forks.apply(fetch, [site.url()])) == CITIES
        held.release()
        assert names(waiting.result()) == CITIES
