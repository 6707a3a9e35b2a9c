import json
import time
from contextlib import suppress

import psutil
import pytest

from tests.mockserver import Reply
from tests.mockserver.pages import CITIES, list_page


def scripted(code):
    return list_page(extra=f"<script>{code}</script>")


def crawl_pages(site, crawl, pages, **settings):
    """Returns the run, and for each page whether it was rendered."""
    site.pages |= pages
    starts = ",".join(map(site.url, pages))
    result = crawl(starts, depth=0, sources=True, TOPK_RENDER="always", **settings)
    rendered = {page["url"].removeprefix(site.root): page["rendered"] for page in result.records}
    assert sorted(rendered) == sorted(pages)
    assert all("Besançon" in page["html"] for page in result.records)
    return result, rendered


def kill_our_browser(argument="--remote-debugging-pipe"):
    """Among the descendants of this test, and so never another program's."""
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if argument in child.cmdline():
                child.kill()
    return Reply("", "text/javascript")


def kill_our_driver():
    return kill_our_browser("run-driver")


# As scrapy-playwright runs on Windows: in a thread with an event loop of its own.
in_both_modes = pytest.mark.parametrize("mode", [{}, {"_PLAYWRIGHT_THREADED_LOOP": 1}], ids=len)


@pytest.mark.slow
def test_a_page_that_leaves_or_wipes_itself_is_read_plainly(site, new_site, crawl):
    other = new_site()
    pages = {
        "/leaves": scripted(f"location.href = '{other.url()}'"),
        "/leaves-later": scripted(f"setTimeout(() => location.replace('{other.url()}'), 200)"),
        "/wipes": scripted("document.body.innerHTML = 'Please subscribe'"),
        "/rewrites-url": scripted("history.replaceState(null, '', '/other'); location.hash = 'a'"),
    }
    result, rendered = crawl_pages(site, crawl, pages)

    assert [path for path in pages if rendered[path]] == ["/rewrites-url"]
    assert result.counts("render_failed") == {"navigated_away": 2, "wiped": 1}
    assert "Not rendered: 2 navigated_away, 1 wiped" in result.stderr
    assert other.requests == []


@pytest.mark.slow
def test_more_hung_pages_than_tabs_and_the_crawl_still_ends(site, crawl):
    site.pages["/never.js"] = site.hang
    pages = {
        "/waits": list_page(head="<script src=/never.js></script>"),
        "/spins": scripted("while (true) {}"),
        "/sound": list_page(),
    }
    one_by_one = {"TOPK_RENDER_TABS": 1, "CONCURRENT_REQUESTS": 1}
    result, rendered = crawl_pages(site, crawl, pages, TOPK_RENDER_TIMEOUT=4, **one_by_one)

    assert rendered == {"/waits": False, "/spins": False, "/sound": True}
    assert result.counts("render_failed") == {"timeout": 2}
    assert result.stats["playwright/page_count/max_concurrent"] == 1


@pytest.mark.slow
def test_a_page_that_will_not_make_way_does_not_fail_the_next(site, crawl):
    pages = {
        "/holds": scripted("onpagehide = () => { while (true) {} }"),
        "/next": lambda: time.sleep(0.3) or list_page(),
    }
    _, rendered = crawl_pages(site, crawl, pages, TOPK_RENDER_TIMEOUT=4, TOPK_RENDER_TABS=1)
    assert rendered["/next"]


@pytest.mark.slow
def test_pages_are_rendered_and_grow_in_the_threaded_mode(site, crawl):
    more = "<button onclick=\"document.querySelector('main').innerHTML = whole; this.remove()\">"
    whole = list_page().partition("<main>")[2].partition("</main>")[0]
    extra = f"{more}Load more</button><script>whole = {json.dumps(whole)}</script>"
    other = list_page(title="The 5 Best Cities for Walking")
    site.pages = {"/grows": list_page(CITIES[:3], extra=extra), "/a": other}
    starts = ",".join(map(site.url, site.pages))
    result = crawl(starts, depth=0, TOPK_RENDER="always", _PLAYWRIGHT_THREADED_LOOP=1)

    found = [(r["rendered"], [item["name"] for item in r["items"]]) for r in result.records]
    assert (result.status, found) == (0, [(True, CITIES)] * 2), result.stderr


@pytest.mark.slow
@in_both_modes
def test_a_driver_that_dies_is_started_again(site, crawl, mode):
    answers = iter([kill_our_driver])
    site.pages["/once.js"] = lambda: next(answers, str)()
    pages = {f"/{n}": list_page(head="<script src=/once.js></script>") for n in range(4)}
    limits = {"TOPK_RENDER_TABS": 2, "PLAYWRIGHT_MAX_CONTEXTS": 2}
    result, rendered = crawl_pages(site, crawl, pages, **limits, **mode)

    assert all(rendered.values())
    assert (result.status, result.stats["topk/driver_restarts"]) == (0, 1)


@pytest.mark.slow
@in_both_modes
def test_a_driver_may_die_between_renders_and_after_the_last(site, crawl, mode):
    def after_the_driver(page):
        return lambda: time.sleep(4) or (kill_our_driver() and page)

    site.pages["/last"] = after_the_driver(Reply(status=404))
    pages = {"/": list_page(extra="<a href=/b>b</a>")}
    site.pages |= pages | {"/b": after_the_driver(list_page(extra="<a href=/last>c</a>"))}
    result = crawl(site.url(), TOPK_RENDER="always", **mode)

    assert (result.status, [record["rendered"] for record in result.records]) == (0, [True, True])


@pytest.mark.slow
@in_both_modes
def test_a_browser_that_dies_is_launched_again(site, crawl, mode):
    answers = iter([kill_our_browser])
    site.pages["/once.js"] = lambda: next(answers, str)()
    pages = {"/a": list_page(head="<script src=/once.js></script>"), "/b": list_page()}
    result, rendered = crawl_pages(site, crawl, pages, **mode)

    assert rendered == {"/a": True, "/b": True}
    assert result.stats["playwright/browser_count"] == 2


@pytest.mark.slow
def test_a_page_that_always_ends_the_browser_is_given_up(site, crawl):
    site.pages["/fatal.js"] = kill_our_browser
    pages = {"/fatal": list_page(head="<script src=/fatal.js></script>"), "/sound": list_page()}
    result, rendered = crawl_pages(site, crawl, pages, TOPK_RENDER_TABS=1, CONCURRENT_REQUESTS=1)

    assert rendered == {"/fatal": False, "/sound": True}
    assert result.counts("render_failed") == {"browser_error": 1}


@pytest.mark.slow
def test_pages_are_reused_contexts_are_replaced_and_the_browser_is_weighed(site, crawl):
    pages = {f"/{number}": list_page() for number in range(5)}
    settings = {"TOPK_RENDERS_PER_CONTEXT": 3, "MEMUSAGE_CHECK_INTERVAL_SECONDS": 0.2}
    result, rendered = crawl_pages(site, crawl, pages, TOPK_RENDER_TABS=1, **settings)

    assert all(rendered.values())
    assert result.stats["playwright/page_count"] == result.stats["playwright/context_count"] == 2
    assert result.stats["playwright/context_count/max_concurrent"] == 1
    assert result.stats["memusage/max"] > result.stats["memusage/startup"] + 200 * 2**20
