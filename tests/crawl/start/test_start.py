import gzip

import pytest
from scrapy.http import Headers, HtmlResponse, TextResponse
from scrapy.responsetypes import responsetypes

from tests.helpers import ROOT
from tests.mockserver import Reply
from tests.mockserver.pages import CITIES, list_page, list_text, plain_page, sitemap
from topkcrawl.crawl.start.arguments import Arguments
from topkcrawl.errors import BadInput
from topkcrawl.sources.documents import read_response

RSS = '<rss version="2.0"><channel><link>{0}</link><item><link>{0}rss</link></item></channel></rss>'
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>A</title>
<link rel="enclosure" href="/talk.mp3"/><link href="/atom"/></entry></feed>"""


def test_every_kind_of_start_gives_start_pages(site, crawl, tmp_path):
    names = ["/page", "/zipped", "/rss", "/atom", "/lines", "/listed", "/saved"]
    site.pages = {name: list_page() for name in names} | {
        "/index": Reply(sitemap(site.url("/a.xml.gz"), root="sitemapindex", entry="sitemap")),
        "/a.xml.gz": Reply(
            gzip.compress(sitemap(site.url("/zipped"), "file:///saved.html").encode()),
            "application/gzip",
        ),
        "/rss.xml": Reply(RSS.format(site.url()), "application/rss+xml"),
        "/atom.xml": Reply(ATOM, "application/atom+xml"),
        "/sitemap.txt": Reply(site.url("/lines") + "\n", "text/plain"),
    }
    (tmp_path / "urls.txt").write_text(f"URL\n{site.url('/listed')}\n{site.url('/page')}\n")
    (tmp_path / "map.xml").write_text(sitemap(site.url("/saved")))
    served = [
        site.url(path) for path in ("/page", "/index", "/rss.xml", "/atom.xml", "/sitemap.txt")
    ]

    result = crawl(",".join([*served, "urls.txt", "map.xml"]), depth=0, sources=True)

    assert sorted(page["url"] for page in result.records) == sorted(map(site.url, names))
    assert sorted(site.paths) == sorted(site.pages)
    assert result.counts("skipped") == {}


def test_html_and_plain_text_become_utf8_records(site, crawl, tmp_path):
    site.pages = {
        "/": plain_page("/a", "/a?utm_source=feed", "/b.txt", "/data", "/gone"),
        "/a": list_page(),
        "/a?utm_source=feed": list_page(),
        "/b.txt": Reply(list_text(), "text/plain; charset=utf-8"),
        "/data": Reply(",".join(CITIES), "text/csv"),
    }
    result = crawl(site.url())

    assert [[item["name"] for item in record["items"]] for record in result.records] == [CITIES] * 2
    assert "Besançon".encode() in (tmp_path / "lists.jsonl").read_bytes()
    skipped = {"duplicate": 1, "http_404": 1, "no_list_title": 1, "not_a_page": 1}
    assert result.counts("skipped") == skipped
    assert "4 pages (0 rendered), 2 lists" in result.stderr
    assert "Skipped: 1 duplicate, 1 http_404, 1 no_list_title, 1 not_a_page" in result.stderr


def test_a_crawl_with_no_start_page_fails_and_keeps_the_last_output(closed_url, crawl, tmp_path):
    (tmp_path / "lists.jsonl").write_text('{"kept": true}\n')

    result = crawl(closed_url)

    assert f"no start page could be fetched: {closed_url}: connection refused" in result.error
    assert result.records == [{"kept": True}]


def test_one_lost_start_page_is_named_and_the_rest_are_read(site, crawl):
    site.pages = {"/a": list_page()}
    result = crawl(f"{site.url('/gone')},{site.url('/a')}", sources=True)
    assert (result.status, len(result.records)) == (0, 1)
    assert f"Not fetched: {site.url('/gone')}: HTTP 404" in result.stderr


@pytest.mark.parametrize(
    ("start", "urls"),
    [
        ("http://a.test/x, https://b.test", ["http://a.test/x", "https://b.test/"]),
        ("http://a.test/1,2,3.html,http://b.test/", ["http://a.test/1,2,3.html", "http://b.test/"]),
        (
            "example.com,www.example.org/top",
            ["https://example.com/", "https://www.example.org/top"],
        ),
        ("localhost:8000/a", ["http://localhost:8000/a"]),
        ("http://a.test/é,", ["http://a.test/%C3%A9"]),
    ],
)
def test_start_is_read_as_people_type_it(start, urls):
    assert Arguments.parse(start=start).start == urls


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"start": "urls.txt"}, "urls.txt: no such file"),
        ({"start": "htp://a.test"}, "not a valid http or https URL"),
        ({"start": "http://"}, "not a valid http or https URL"),
        ({"start": "http://a.test:port/"}, "not a valid http or https URL"),
        ({"start": " "}, "start is empty"),
        ({"depth": "-1"}, "depth must be a whole number"),
        ({"deny": "("}, "deny is not a regular expression"),
        ({"url": "http://a.test"}, "-a url is not an argument"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(BadInput, match=message):
        Arguments.parse(**arguments)


@pytest.mark.parametrize(
    ("url", "declared", "body", "kind"),
    [
        ("http://a.test/a", "text/html", b"Hello", HtmlResponse),
        ("http://a.test/a", "text/csv", b"<!DOCTYPE html>", HtmlResponse),
        ("http://a.test/a", "TEXT/PLAIN", b"1. One", TextResponse),
        ("http://a.test/a.txt?v=2", "", b"1. One", TextResponse),
        ("http://a.test/a", "", b"<!-- Built today -->\n<title>A</title>", HtmlResponse),
    ],
)
def test_pages_are_told_by_their_type_then_their_name_and_content(url, declared, body, kind):
    headers = {"Content-Type": declared}
    fetched = responsetypes.from_args(Headers(headers), url, body=body)(url, 200, headers, body)
    assert type(read_response(fetched).response) is kind


def test_a_chart_with_no_list_title_is_found_and_an_archive_is_not_paged_through(site, crawl):
    pages = ROOT / "tests" / "pages"
    older = '<a rel="next" href="/?page=2">Next page</a><a href="/week">Music</a></main>'
    news = (pages / "no-list/latest-news.html").read_text("utf-8")
    site.pages["/"] = news.replace("</main>", older)
    site.pages["/week"] = (pages / "charts/cards-with-no-list-title.html").read_text("utf-8")
    result = crawl(site.url(), depth=1)
    assert [(record["url"], len(record["items"])) for record in result.records] == [
        (site.url("/week"), 12)
    ]
    assert "topk/continuations" not in result.stats
