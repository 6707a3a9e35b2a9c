"""Pages as people save them: MHTML, Markdown, XHTML, a pipe, and a file of URLs by mistake."""

import gzip
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy.http import Response

import topkcrawl
from tests.mockserver.pages import CITIES, TITLE, list_page, list_text, sitemap
from topkcrawl.crawl.start.arguments import Arguments
from topkcrawl.errors import BadInput, NoList
from topkcrawl.sources.documents import read_response
from topkcrawl.sources.saved import advice_to_crawl, read_file
from topkcrawl.sources.xhtml import xhtml_to_html

LINKED = [f'<a href="/city/{rank}">{name}</a>' for rank, name in enumerate(CITIES, 1)]
ITEMS = "".join(
    f"## {rank}. [{name}](https://a.test/city/{rank})\n\n**Price:** €{rank}9\nWalk: 3 km\n\n"
    for rank, name in enumerate(CITIES, 1)
)
MARKDOWN = f"# {TITLE}\n\n{ITEMS}"
ROWS = "".join(f"| {rank} | **{name}** | €{rank}9 |\n" for rank, name in enumerate(CITIES, 1))
XHTML = '<?xml version="1.0"?>' + list_page(extra="<script>var a;</script>").replace(
    "<head>", '<head><script src="a.js"/>'
)


def mhtml(html, charset="utf-8", transfer="quoted-printable", css="", frame=""):
    message = EmailMessage()
    message.set_content(html, "html", charset, transfer)
    message.make_related()
    message.get_payload(0)["Content-Location"] = "https://a.test/best"
    message.add_related(css, "css", headers=["Content-Location: https://a.test/a.css"])
    message.add_related(frame, "html")
    return message.as_bytes()


def names(record):
    return [item["name"] for item in record["items"]]


def extracted(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    source = read_file(path, 0)
    return topkcrawl.extract(source.html, source.url).to_dict()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.mhtml", mhtml(list_page(LINKED), frame=list_page(list("VWXYZ")))),
        ("a.MHT", mhtml(list_page(LINKED), "cp1252", "base64").replace(b"\n", b"\r\n")),
        ("a.mhtml.gz", gzip.compress(b"\xef\xbb\xbf" + mhtml(list_page(LINKED), transfer="8bit"))),
        ("misnamed.html", mhtml(list_page(LINKED))),
        ("spaces.mhtml", mhtml(list_page(LINKED)).replace(b"\n", b" \r")),
        ("a.md", MARKDOWN),
        ("pasted.md", "\x1b[32m" + MARKDOWN.replace("Best", "Be\0st")),
        ("a.Markdown", MARKDOWN.replace("\n", "\r\n").encode("utf-16")),
        ("front.md", f'---\nlayout: post\ntitle: "{TITLE}"\n---\n{ITEMS}'.encode("utf-8-sig")),
        ("underlined.md", f"![Logo](logo.png)\n\n{TITLE}\n=====\n{ITEMS}"),
        ("unmarked.md", f"**{TITLE}**\n\n{ITEMS}"),
        ("README", f"<p align=center>Hello</p>\n\n{MARKDOWN}"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_names_and_links_are_those_of_the_page(tmp_path, name, content):
    record = extracted(tmp_path / name, content)
    assert (record["title"], names(record)) == (TITLE, CITIES)
    assert record["items"][1]["url"] == "https://a.test/city/2"


@pytest.mark.parametrize("body", [ITEMS, f"| # | City | Price |\n|--|--|--|\n{ROWS}"])
def test_markdown_gives_attributes(tmp_path, body):
    record = extracted(tmp_path / "a.md", f"# {TITLE}\n\n{body}")
    assert names(record) == CITIES
    assert record["items"][1]["attributes"]["Price"]["value"] == 29


@pytest.mark.parametrize("content", [list_page(), list_text(), XHTML], ids=["html", "text", "xml"])
def test_a_file_without_a_suffix_is_told_by_its_content(tmp_path, content):
    assert names(extracted(tmp_path / "page", content)) == CITIES


@pytest.mark.parametrize(
    ("name", "declared", "body"),
    [
        ("a", "text/markdown; charset=cp1252", MARKDOWN.encode("cp1252")),
        ("README.md", "text/plain", MARKDOWN.encode()),
        ("README.md", "text/html", list_page().encode()),
        ("a", "multipart/related", mhtml(list_page())),
        ("a", "text/html; charset=cp1252", XHTML.encode("cp1252")),
    ],
    ids=range(5),
)
def test_the_same_formats_are_read_when_fetched(name, declared, body):
    page = read_response(Response(f"https://a.test/{name}", 200, {"Content-Type": declared}, body))
    assert names(topkcrawl.extract(page.source.html).to_dict()) == CITIES


@pytest.mark.parametrize("content", [mhtml(list_page())[:900], b"", b"Hello"], ids=len)
def test_a_broken_mhtml_file_is_refused(tmp_path, content):
    with pytest.raises(NoList, match="broken_mhtml"):
        extracted(tmp_path / "a.mhtml", content)


def test_only_the_tags_of_xhtml_are_respelt():
    kept = "<br/><a href=/a/><!-- <p/> --><script>write('<script/>')</script>"
    assert xhtml_to_html(f'<a id="a>b" />{kept}<script><![CDATA[a<b]]></script>') == (
        f'<a id="a>b" ></a>{kept}<script>a<b</script>'
    )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 2000), st.integers(0, 200), st.binary(max_size=8))
def test_damage_anywhere_gives_a_page_or_a_reason(at, lost, noise):
    page = list_page(head="<link rel=stylesheet href=a.css>")
    for name, whole in {"a.mht": mhtml(page), "a.md": MARKDOWN, "a.xhtml": XHTML}.items():
        whole = whole if isinstance(whole, bytes) else whole.encode()
        body = whole[:at] + noise + whole[at + lost :]
        try:
            assert read_response(Response(f"file:///{name}", body=body)).response.text
        except NoList as no_list:
            assert no_list.reason == "broken_mhtml"


@pytest.mark.parametrize(
    ("name", "content", "lists_urls"),
    [
        ("urls.txt", "# The 10 best sites\r\n\r\nexample.com/best\r\nhttps://b.test/", True),
        ("urls.csv", "name,url\nA,https://a.test/\n", True),
        ("urls.md", "# To read\n\n- https://a.test/\n- <https://b.test/>\n", True),
        ("sitemap.xml", sitemap("https://a.test/"), True),
        ("a.txt", list_text([f"https://{name}.test/" for name in "abcde"]), False),
        ("a.md", MARKDOWN, False),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_of_urls_is_told_from_a_page(tmp_path, name, content, lists_urls):
    (path := tmp_path / name).write_text(content)
    assert bool(advice_to_crawl(path, None)) is lists_urls


def test_a_crawl_starts_at_a_saved_page_or_at_the_urls_in_markdown(tmp_path):
    pages = {"a.md": MARKDOWN.encode(), "a.mht": mhtml(list_page()), "a": mhtml(list_page())}
    for name, content in (pages | {"urls.md": b"# To read\n- https://a.test/\n"}).items():
        (tmp_path / name).write_bytes(content)
    start = Arguments.parse([str(tmp_path / name) for name in [*pages, "urls.md"]]).start
    assert start == [*((tmp_path / name).as_uri() for name in pages), "https://a.test/"]
    with pytest.raises(BadInput, match="standard input"):
        Arguments.parse(["-"])  # as a schedule gives it


def test_a_folder_a_pipe_and_a_file_of_urls(run, tmp_path):
    (folder := tmp_path / "saved").mkdir()
    (folder / "a.mhtml").write_bytes(mhtml(list_page()))
    (folder / "b.md").write_text(MARKDOWN)
    for path in (folder / "urls.txt", tmp_path / "urls.txt"):
        path.write_text("https://a.test/\n")
    piped = gzip.compress(MARKDOWN.encode("utf-16"))
    result = run("topkcrawl", "extract", "saved", "urls.txt", "-", stdin=piped)

    assert [names(record) for record in result.printed] == [CITIES] * 3
    assert result.printed[2]["url"].startswith("file:///dev/stdin?")
    assert result.status == 1
    assert result.stderr.count("topkcrawl crawl -a start=urls.txt") == 1


def test_each_format_is_rendered_offline(run, tmp_path):
    built = "<script><![CDATA[if (1 < 2) document.querySelector('h2').append('berg')]]></script>"
    (tmp_path / "a.xhtml").write_text(XHTML.replace("</body>", f"{built}</body>"))
    (tmp_path / "a.md").write_text(MARKDOWN)
    piped = mhtml(list_page())
    result = run("topkcrawl", "extract", "--render", "a.xhtml", "a.md", "-", stdin=piped)

    assert all(record["rendered"] for record in result.printed)
    found = sorted(map(names, result.printed))
    assert found == [CITIES, CITIES, ["Zürichberg", *CITIES[1:]]]


def test_the_stylesheets_in_mhtml_reach_the_page():
    html = list_page(head='<link rel="stylesheet" media="screen" href="/a.css">')
    page = read_response(Response("file:///a.mhtml", body=mhtml(html, css="h2 { content: 'é' }")))
    assert page.response.css("style[media=screen]::text").get().strip() == "h2 { content: 'é' }"


def test_explain_reads_a_pipe(run):
    arguments = ["explain", "-", "-o", "-", "-s", "TOPK_RENDER=never"]
    assert "Besançon" in run("topkcrawl", *arguments, stdin=mhtml(list_page())).stdout
    assert "standard input is empty" in run("topkcrawl", *arguments).error


def test_a_crawl_reads_piped_urls(site, run):
    site.pages = {"/": list_page()}
    arguments = ["-a", "start=-", "-a", "depth=0", "-s", "TOPK_RENDER=never"]
    result = run("topkcrawl", "crawl", *arguments, stdin=f"{site.url()}\r\n".encode("utf-8-sig"))
    assert [names(record) for record in result.printed] == [CITIES]
