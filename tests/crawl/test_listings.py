from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy.http import Response

from tests.mockserver.pages import list_text, sitemap
from topkcrawl.sources.listings import is_sitemap_index, listed_pages, parse_feed
from topkcrawl.urls import web_url

A, B = "http://a.test/a?x=1&copy=2&region=3", "http://a.test/caf%C3%A9?x=1&y=2"
RAW_B = "http://a.test/café?x=1&y=2"
COMMENT = f"<!-- <html> & {'licence ' * 2000} <loc>http://a.test/no</loc> -->"


def served(body, content_type="application/xml"):
    body = body.encode() if isinstance(body, str) else body
    return Response("http://a.test/map", body=body, headers={"Content-Type": content_type})


def urls(body):
    return [link.url for link in listed_pages(served(body))]


def rss(*links, title="News", prolog=""):
    items = "".join(f"<item><title>{title}</title><link>{link}</link></item>" for link in links)
    return f'{prolog}<rss version="2.0"><channel>{items}</channel></rss>'


def atom(*links):
    entries = "".join(f'<entry><link href="{link}"/></entry>' for link in links)
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        sitemap(A, escape(RAW_B)),
        sitemap(f"\n <![CDATA[{A}]]>\n", RAW_B.replace("&", "&#38;")),
        sitemap(escape(A), escape(B)).replace("</loc>", "</loc><t>R&D&nbsp;\x0b<br></t>"),
        sitemap(escape(A), escape(B)).replace("<loc>", "<image:loc>/no.png</image:loc><loc>"),
        sitemap(escape(A), escape(B)).replace("?>", f"?>{COMMENT}"),
        sitemap(escape(A), escape(B), "http://a.test/cut-off").partition("-off")[0],
        f"<s:urlset xmlns:s='s'><s:url><s:loc>{A}</s:loc></s:url><s:url><s:loc>{B}</s:loc>",
        rss(A, escape(RAW_B), prolog=COMMENT),
        rss(f"<![CDATA[{A}]]>", escape(B), title="R&D <br> &nbsp;"),
        atom(A, escape(RAW_B)),
        f"# Built today\r\n{' ' * 5000}\r\n\t{A}\t2024\r\n\r\n{RAW_B} # new\r\n",
        f"{A.replace('http', 'HTTP')} {B}",
    ],
    ids=lambda text: None if len(text) < 20 else f"{text[:6]}{len(text)}",
)
def test_a_listing_is_read_as_sites_write_it(text, encoding):
    assert urls(text.encode(encoding)) == [A, B]


def test_an_index_is_known_behind_a_long_comment():
    assert is_sitemap_index(served(COMMENT + sitemap(A, root="sitemapindex", entry="sitemap")))


def test_a_faulty_line_costs_a_text_sitemap_that_line_alone(caplog):
    text = f"http://a.test/top 10.html\n{A}\nhtp://a.test/\n{B}\n"
    assert urls(text) == ["http://a.test/top%2010.html", A, B]
    assert "has 1 line with no valid URL, as htp://a.test/" in caplog.text


@pytest.mark.parametrize(
    "text", [f"{A}\n{list_text()}", f"Our links\n{A}\n{B}", f"{COMMENT}<html><feed>", "", "<!--"]
)
def test_other_documents_are_no_listings(text):
    assert listed_pages(served(text)) is None


@pytest.mark.parametrize(
    ("content_type", "declared", "encoding"),
    [
        ("application/rss+xml; charset=windows-1251", None, "cp1251"),
        ('text/html; Charset="KOI8-R"', "utf-8", "koi8-r"),
        ("text/xml", "windows-1251", "cp1251"),
        ("text/xml", None, "utf-8"),
        ("text/xml; charset=utf-8", "windows-1251", "cp1251"),
        ("text/xml; charset=iso-8859-1", None, "utf-8-sig"),
        ("text/xml; charset=utf-16", "utf-16", "utf-16"),
        ("text/xml; charset=nonsense", "koi8-r", "koi8-r"),
    ],
)
def test_a_feed_is_read_in_its_charset(content_type, declared, encoding):
    prolog = f'<?xml version="1.0" encoding="{declared}"?>' if declared else ""
    body = rss(A, title="Мост", prolog=prolog).encode(encoding)
    assert parse_feed(served(body, content_type)).entries[0].title == "Мост"


PIECES = ["<urlset>", "<rss>", "<loc>", "</loc>", "<![CDATA[", "]]>", "<!--", "&", "&#0;", A, "\n"]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=4)))
def test_any_bytes_give_valid_addresses_or_none(pieces):
    assert all(web_url(link.url) for link in listed_pages(served(b"".join(pieces))) or ())
