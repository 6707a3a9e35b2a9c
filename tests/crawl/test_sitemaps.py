import gzip

import pytest

from tests.mockserver import Reply
from tests.mockserver.pages import list_page, plain_page, sitemap

LISTS = ["/2024/05/10-best-beaches-in-spain/", "/top-5-cities/1234.html", "/best-kettles"]
OTHERS = ["/about-us", "/2024/05/our-new-office", "/product/1234", "/tag/travel"]


@pytest.fixture
def other(site, new_site):
    """Fills `site`, whose home page links to no list. Returns another site, which it names."""
    other = new_site()
    robots = f"sitemap: /index.xml\r\nSitemap: {other.url('/map')}\r\nSitemap: /gone.xml"
    maps = [site.url("/posts.xml.gz"), site.url("/index.xml"), other.url("/map")]
    pages = sitemap(*map(site.url, LISTS + OTHERS), other.url("/top-10-books"))
    site.pages = dict.fromkeys(LISTS, list_page()) | {
        "/": plain_page(),
        "/robots.txt": Reply(robots, "text/plain"),
        "/index.xml": sitemap(*maps, root="sitemapindex", entry="sitemap"),
        "/posts.xml.gz": Reply(gzip.compress(pages.encode()), "application/gzip"),
    }
    return other


def test_the_sitemaps_of_robots_txt_give_the_addresses_that_look_like_lists(site, other, crawl):
    result = crawl(site.url(), sources=True, deny="kettles", JOBDIR="job")
    assert result.status == 0 and other.requests == []
    assert "http_404" not in result.counts("skipped")
    assert {page["url"] for page in result.records} == set(map(site.url, LISTS[:2]))
    assert sorted(site.paths) == sorted(
        ["/", "/index.xml", "/posts.xml.gz", "/gone.xml", *LISTS[:2]]
    )


def test_none_is_read_if_no_link_is_followed(site, other, crawl):
    crawl(site.url(), depth=0)
    assert site.paths == ["/"]
