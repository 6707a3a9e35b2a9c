import pytest
from scrapy.http import Response

from tests.mockserver import Reply
from tests.mockserver.paged import series
from tests.mockserver.pages import list_page, plain_page
from topkcrawl.sources.nofollow import has_nofollow_header, nofollow_in_page

META = '<meta name="robots" content="noindex, nofollow">'
HEADER = {"X-Robots-Tag": "nofollow"}


@pytest.mark.parametrize("obeys", [0, 1])
def test_nofollow_is_obeyed_on_request(site, crawl, obeys):
    paged = series(["/paged", "/paged?page=2", "/paged?page=3"])
    site.pages = paged | {
        "/": plain_page("/meta", "/header", "/paged") + '<a rel="nofollow" href="/by-rel">x</a>',
        "/meta": list_page(head=META, extra='<a href="/by-meta">x</a>'),
        "/header": Reply(plain_page("/by-header"), headers=HEADER),
        "/paged?page=2": Reply(paged["/paged?page=2"], headers=HEADER),
    }
    site.pages["/paged"] = paged["/paged"].replace("page=3", "page=2")

    result = crawl(site.url(), TOPK_OBEY_NOFOLLOW=obeys)

    marked = {"/by-rel", "/by-meta", "/by-header", "/paged?page=3"}
    assert marked & set(site.paths) == (set() if obeys else marked)
    lists = {site.url("/meta")} | (set() if obeys else {site.url("/paged")})
    assert {record["url"] for record in result.records} == lists
    assert result.counts("skipped").get("nofollow", 0) == obeys
    assert ("links marked nofollow" in result.stderr) == obeys


@pytest.mark.parametrize(
    ("html", "is_marked"),
    [
        ('<a href="/é#top" rel="UGC NoFollow">', True),
        ('<base href="/x/"><area href="../é" rel="noopener,nofollow">', True),
        ('<a href="/é" rel="nofollow"></a><a href="/%C3%A9"></a>', False),
        ('<a href="http://[" rel="nofollow"></a><a href="/é" rel="sponsored">', False),
        ('<META NAME="ROBOTS" CONTENT="NONE">', True),
        ('<meta name="topkcrawl" content="index nofollow">', True),
        ('<meta name="otherbot" content="nofollow">', False),
        ('<meta name="robots" content="noindex, max-image-preview: none">', False),
    ],
)
def test_what_a_page_marks(html, is_marked):
    nofollow = nofollow_in_page(html, "http://a.test/", "topkcrawl")
    assert ("http://a.test/%C3%A9" in nofollow) == is_marked


@pytest.mark.parametrize(
    ("lines", "is_marked"),
    [
        (["noarchive", "NoIndex,NoFollow"], True),
        (["otherbot: noindex, nofollow"], False),
        (["otherbot: noindex", "none"], True),
        (["otherbot: noindex, TopkCrawl: nofollow"], True),
        (["unavailable_after: Friday, 25 Jun 2010 15:00:00 PST, nofollow"], True),
        (["max-image-preview:none"], False),
        ([], False),
    ],
)
def test_what_a_header_marks(lines, is_marked):
    response = Response("http://a.test/", headers={"X-Robots-Tag": lines})
    assert has_nofollow_header(response, "topkcrawl") == is_marked
