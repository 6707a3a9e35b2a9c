import asyncio
from types import SimpleNamespace

import pytest
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.statscollectors import MemoryStatsCollector

from tests.mockserver import Reply, faults
from tests.mockserver.pages import in_turn, list_page, redirect
from topkcrawl.crawl.middlewares import robots
from topkcrawl.crawl.middlewares.robots import WholeNameParser
from topkcrawl.network.addresses import Refused
from topkcrawl.settings import project_settings

RULES = "User-agent: *\nDisallow: /private"
OUR_RULES = "User-agent: top\nDisallow: /\n\nUser-agent: topkcrawl/0.1\nDisallow: /private"


def test_a_site_whose_robots_txt_cannot_be_read_is_not_crawled(new_site, closed_url, crawl):
    answers = {
        "failing": Reply(status=500),
        "busy": Reply(status=429),
        "broken": faults.broken_off(),
        "moved": redirect(closed_url + "robots.txt"),
        "missing": Reply("User-agent: *\nDisallow: /", status=404),
        "forbidden": Reply(status=403),
        "looping": redirect("/robots.txt"),
    }
    sites = {name: new_site() for name in answers}
    for name, site in sites.items():
        site.pages = {"/robots.txt": answers[name], "/": list_page()}

    result = crawl(",".join([*(site.url() for site in sites.values()), closed_url]), sources=True)

    assert [name for name in sites if sites[name].paths] == ["missing", "forbidden", "looping"]
    skipped = {"robots_txt_unreachable": 2, "broken_off": 1, "connection_refused": 2}
    assert result.counts("skipped") == skipped
    said = "Not crawled: 1 page of {}, whose robots.txt could not be read ({})".format
    assert said(sites["failing"].root, "HTTP 500") in result.stderr
    assert said(sites["moved"].root, "connection refused") in result.stderr
    assert result.stderr.count("Not crawled") == 4
    assert f"Not fetched: {closed_url}: connection refused\n" in result.stderr


def test_the_queue_waits_until_robots_txt_is_back(site, crawl):
    site.pages["/robots.txt"] = in_turn(*[Reply(status=503)] * 3, Reply(OUR_RULES, "text/plain"))
    site.other_page = lambda path: list_page()
    start = ",".join(site.url(path) for path in ("/first", "/private", "/open"))

    result = crawl(start, sources=True, CONCURRENT_REQUESTS=1)

    assert [seen.path for seen in site.requests] == [*["/robots.txt"] * 4, "/open"]
    assert site.requests[3].at - site.requests[2].at >= 1
    assert result.counts("skipped") == {"robots_txt_unreachable": 1, "robots_txt": 1}


@pytest.fixture
def months(monkeypatch):
    """The middleware under a clock that jumps, for what takes minutes or days."""
    state = SimpleNamespace(now=0, status=503, asked=[])

    async def download_async(request):
        state.asked.append(round(state.now))
        return Response(request.url, status=state.status, body=RULES.encode())

    async def sleep(seconds):
        state.now += seconds + 1e-6

    async def send_catch_log_async(*signal, **arguments):
        pass

    def fetch(path):
        try:
            return asyncio.run(middleware.process_request(Request(f"http://a.test{path}", print)))
        except Refused as refusal:
            return refusal.reason

    monkeypatch.setattr(robots, "monotonic", lambda: state.now)
    monkeypatch.setattr(asyncio, "sleep", sleep)
    state.fetch = fetch
    state.crawler = SimpleNamespace(
        crawling=True,
        spider=None,
        settings=project_settings(),
        stats=MemoryStatsCollector(Crawler(Spider)),
        engine=SimpleNamespace(download_async=download_async),
        signals=SimpleNamespace(send_catch_log_async=send_catch_log_async),
    )
    middleware = robots.Robots(state.crawler)
    return state


def test_a_long_outage_holds_up_nothing_and_rules_outlast_the_next(months):
    assert {months.fetch("/") for _ in range(50)} == {"robots_txt_unreachable"}
    assert months.asked == [0, 1, 3, 7, 15, 30]
    months.now, months.status = 91, 200
    assert [months.fetch("/"), months.fetch("/private")] == [None, "robots_txt"]
    months.now, months.status = 100_000, 503
    assert [months.fetch("/"), months.fetch("/private")] == [None, "robots_txt"]
    months.now, months.status = 100_100, 404
    assert months.fetch("/private") is None
    assert months.asked[6:] == [91, 100_000, 100_100]


def test_a_crawl_that_is_stopping_keeps_the_pages_that_wait(months):
    months.fetch("/")
    months.crawler.crawling = False
    assert months.fetch("/later").url == "http://a.test/later"
    assert months.asked == [0]


def parsed(text):
    crawler = Crawler(Spider, {"ROBOTSTXT_USER_AGENT": "topkcrawl"})
    return WholeNameParser.from_crawler(crawler, text.encode())


def forbidden(rules):
    return [path for path in "abc" if not rules.allowed(f"http://a.test/{path}", "topkcrawl")]


@pytest.mark.parametrize(
    ("line", "is_ours"),
    [
        *((f"User-agent: {name}", False) for name in ("top", "t", "top*", "crawl", "", "/")),
        *(
            (f"User-agent: {name}", False)
            for name in ("topkcrawler", "topkcrawl-news", "topkcrawl2")
        ),
        ("User-agent: other # not topkcrawl", False),
        ("user agent top", False),
        *((f"User-agent: {name}", True) for name in ("topkcrawl", "TopKCrawl/0.1", "topkcrawl*")),
        ("\ufeffUSERAGENT :topkcrawl/9 (a crawler) # ours", True),
        ("User-agent: top\r\nUser-agent: topkcrawl/0.1\r\nUser-agent: other", True),
    ],
)
def test_a_group_is_ours_by_its_whole_name(line, is_ours):
    rules = parsed(f"{line}\rDisallow: /a\rCrawl-delay: 7\r\rUser-agent: * # all\rDisallow: /b")
    assert forbidden(rules) == (["a"] if is_ours else ["b"])
    assert rules.crawl_delay("topkcrawl") == (7 if is_ours else None)


def test_all_our_groups_apply():
    groups = zip(("topkcrawl", "*", "topkcrawl/0.1"), "abc", strict=True)
    text = "".join(f"User-agent: {name}\nDisallow: /{path}\n" for name, path in groups)
    assert forbidden(parsed(text)) == ["a", "c"]
