"""A page gives the same list by whichever way it comes in."""

import gzip

import pytest
from scrapy.http import Response

import topkcrawl
from tests.crawl.archives import warcs
from tests.local.clients.conftest import add, poll  # noqa: F401
from tests.mockserver import Reply
from tests.mockserver.pages import CITIES, TITLE, list_page, list_text
from topkcrawl.crawl.archives.batch import BatchReader
from topkcrawl.extraction.options import Options
from topkcrawl.middleware import ListMiddleware
from topkcrawl.sources.documents import read_response


def html(country):
    return list_page(title=TITLE.replace("Europe", country)).encode()


def text(country):
    return list_text(title=TITLE.replace("Europe", country)).encode()


# With no <html> at its start, only its name says what it is.
FRAGMENT = b"<div><meta charset=utf-8>" + html("Peru").partition(b"<body>")[2]
# Each has its own title, or the store would take them for copies of one list.
PAGES = {
    "cities.txt": Reply(text("Chile"), "text/plain; charset=utf-8"),
    "cities.html.gz": Reply(gzip.compress(html("Ghana")), "application/gzip"),
    "fragment.html.gz": Reply(gzip.compress(FRAGMENT), "application/x-gzip"),
    "cities.txt.gz": Reply(gzip.compress(text("Japan")), "application/octet-stream"),
    "cities.md": Reply(b"# " + text("Spain"), "text/plain"),
}


def essence(records):
    """By the page's name: what does not depend on where and when the page was read."""
    return {
        record["url"].rpartition("/")[2]: (
            record["title"],
            [(item["rank"], item["name"], item["description"]) for item in record["items"]],
        )
        for record in records
    }


@pytest.fixture
def saved(tmp_path):
    for name, reply in PAGES.items():
        (tmp_path / name).write_bytes(reply.body)
    lists = essence(BatchReader(Options(), 0).pages(tmp_path / name for name in PAGES).records)
    for name in PAGES:
        assert [item[1] for item in lists[name][1]] == CITIES
    return lists


@pytest.fixture
def urls(site):
    site.pages = {f"/{name}": reply for name, reply in PAGES.items()}
    return list(map(site.url, site.pages))


def test_an_archive(saved, tmp_path):
    captures = (
        warcs.response(f"https://a.test/{name}", reply.body, [f"Content-Type: {reply.type}"])
        for name, reply in PAGES.items()
    )
    (archive := tmp_path / "a.warc").write_bytes(b"".join(captures))
    assert essence(BatchReader(Options(), 0).archive(str(archive)).records) == saved


def test_the_middleware(saved):
    middleware = ListMiddleware(Options(), 0, None)
    responses = (
        Response(f"https://a.test/{name}", headers={"Content-Type": reply.type}, body=reply.body)
        for name, reply in PAGES.items()
    )
    assert essence(record for one in responses for record in middleware._extract(one)) == saved


def test_a_crawl(saved, urls, crawl):
    assert essence(crawl(",".join(urls), depth=0).records) == saved


@pytest.mark.slow
@pytest.mark.usefixtures("isolated")
def test_fetch_and_the_preview(saved, urls):
    from topkcrawl.api.readers import borrowed_reader
    from topkcrawl.explain.preview import preview_url

    settings = {"TOPK_RENDER": "never", "DOWNLOAD_DELAY": 0, "TOPK_ALLOWED_NETWORKS": "127.0.0.1"}
    assert essence(topkcrawl.fetch(url, settings=settings).to_dict() for url in urls) == saved
    with borrowed_reader(settings) as reader:
        assert (
            essence(reader.call(preview_url, url, [], None, settings).record for url in urls)
            == saved
        )


@pytest.mark.slow
def test_the_bots(saved, urls, site, add, poll):  # noqa: F811
    from topkcrawl.store.lists import current_records

    links = "".join(f"<a href={url}>{TITLE}</a>" for url in urls)
    site.pages["/"] = f"<title>Courier</title>{links}"
    add("Courier", site.url())
    assert poll()["Courier"].lists == len(PAGES)
    assert essence(current_records()) == saved


def test_a_gzipped_page_keeps_its_headers():
    packed = Response(
        "https://a.test/a.html.gz", 200, {"X-Robots-Tag": "nofollow"}, PAGES["cities.html.gz"].body
    )
    assert read_response(packed).response.headers["X-Robots-Tag"] == b"nofollow"
