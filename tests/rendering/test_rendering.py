import time

import pytest
from parsel import Selector

from tests.mockserver import Reply
from tests.mockserver.pages import CITIES, TITLE, list_page, list_text, plain_page, sitemap
from topkcrawl.crawl.paging.reader import WORTH_RENDERING
from topkcrawl.extraction.gate import pass_gate
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.page.model import MEASUREMENTS
from topkcrawl.extraction.page.text import is_shell
from topkcrawl.items import Source

NO_BROWSER = {"TOPK_BROWSER_PATH": "/nowhere/chromium"}
SHELL = "<title>App</title><div id=app></div><script>{}</script>"
BUILD = f"document.title = '{TITLE}'; app.innerHTML = '<h2>Built</h2><a href=/found>More</a>'"


def measurements(page, css):
    return [int(n) for n in Selector(page["html"]).css(css).attrib[MEASUREMENTS].split(",")]


def by_path(site, result):
    return {page["url"].removeprefix(site.root): page for page in result.records}


def test_layout_is_measured_and_the_site_is_asked_only_for_what_that_needs(site, crawl):
    style = """#big { position: absolute; left: 30px; top: 2000px; width: 200px; height: 50px;
    font: 700 40px Fancy; background: url(/back.png) } #hidden { display: none }
    @font-face { font-family: Fancy; src: url(/fancy.woff2) }"""
    extra = """<div id=big>Big</div><div id=hidden><p>Unseen</p></div><img src=/photo.png>
    <video src=/film.mp4 autoplay></video><iframe src=/advert></iframe>
    <script>window.open('/popup'); alert('Hello')</script>"""
    site.pages = {
        "/": list_page(head="<link rel=stylesheet href=/style.css>", extra=extra),
        "/style.css": Reply(style, "text/css"),
    }
    (page,) = crawl(site.url(), depth=0, sources=True, TOPK_RENDER="auto").records

    assert page["rendered"]
    assert measurements(page, "#big") == [40, 700, 30, 2000, 200, 50, 1]
    assert measurements(page, "#hidden p")[-1] == 0
    assert not Selector(page["html"]).css(f"body *:not([{MEASUREMENTS}])")
    assert site.paths == ["/", "/style.css"]
    assert site.requests[-1].headers["User-Agent"].startswith("topkcrawl/")


def test_auto_renders_likely_lists_and_waits_for_shells(site, crawl):
    site.pages = {
        "/": plain_page("/timer", "/fetch", "/module", "/restless", "/strict"),
        "/timer": SHELL.format(f"setTimeout(() => {{ {BUILD} }}, 600)"),
        "/fetch": SHELL.format(f"fetch('/slow').then(r => r.text()).then(() => {{ {BUILD} }})"),
        "/slow": lambda: time.sleep(0.6) or "",
        "/module": SHELL.format("onload = () => import('/app.js')"),
        "/app.js": lambda: time.sleep(0.6) or Reply(BUILD, "text/javascript"),
        "/restless": list_page(extra="<script>setInterval(() => {}, 50)</script>"),
        "/strict": Reply(
            list_page(extra="<script src=/forbidden.js></script>"),
            headers={"Content-Security-Policy": "default-src 'none'"},
        ),
        "/found": plain_page(),
    }
    result = crawl(site.url(), sources=True, TOPK_RENDER="auto")

    pages = by_path(site, result)
    assert [measurements(pages[p], "h2")[-1] for p in ("/timer", "/fetch", "/module")] == [1] * 3
    assert result.stats["topk/rendered"] == len(pages) == 5
    assert "/found" in site.paths
    assert "/forbidden.js" not in site.paths


def test_auto_reads_a_page_with_a_faint_title_without_rendering_it(site, crawl):
    faint = "<title>What the best cooks know about salt</title>"
    announcement = pass_gate(Source("", faint), Options())
    assert announcement.chance < WORTH_RENDERING
    site.pages = {"/": faint + "<p>Words</p>"}
    (page,) = crawl(site.url(), depth=0, sources=True, TOPK_RENDER="auto").records
    assert not page["rendered"]


def test_a_strict_policy_still_lets_no_picture_or_script_load(site, crawl):
    extra = "<img src=/photo.png><script src=/forbidden.js></script>"
    policy = {"Content-Security-Policy": "img-src 'none', script-src 'none'"}
    site.pages = {"/": Reply(list_page(extra=extra), headers=policy)}
    (page,) = crawl(site.url(), depth=0, sources=True, TOPK_RENDER="auto").records
    assert page["rendered"]
    assert site.paths == ["/"]


def test_a_host_name_with_a_private_address_loads_its_own_scripts(site, crawl):
    site.pages = {
        "/": SHELL.format("") + "<script src=/app.js></script>",
        "/app.js": Reply(BUILD, "text/javascript"),
    }
    start = site.url().replace("127.0.0.1", "localhost")
    (page,) = crawl(start, depth=0, sources=True, TOPK_RENDER="auto").records
    assert Selector(page["html"]).css("h2::text").get() == "Built"


def test_always_renders_all_html_and_nothing_else(site, crawl):
    site.pages = {
        "/map": Reply(sitemap(*map(site.url, ("/dull", "/pdf", "/text"))), "application/xml"),
        "/dull": plain_page(),
        "/pdf": Reply(b"%PDF-1.4", "application/pdf"),
        "/text": Reply(list_text(), "text/plain; charset=utf-8"),
    }
    result = crawl(site.url("/map"), sources=True, TOPK_RENDER="always")

    assert result.stats["topk/rendered"] == 1
    assert [(page["url"], page["rendered"]) for page in result.records] == [
        (site.url("/text"), False)
    ]
    assert result.counts("skipped") == {"no_list_title": 1, "not_a_page": 1}


@pytest.mark.parametrize("mode", ["auto", "never"])
def test_old_encodings_read_the_same_on_both_routes(site, crawl, mode):
    chinese = ["北京", "上海", "广州", "深圳", "成都"]
    site.pages = {
        "/gb": Reply(
            list_page(chinese, head="<meta charset=gb18030>").encode("gb18030"), "text/html"
        ),
        "/cp": Reply(list_page().encode("cp1252"), "text/html; charset=windows-1252"),
    }
    start = f"{site.url('/gb')},{site.url('/cp')}"
    pages = by_path(site, crawl(start, sources=True, TOPK_RENDER=mode))

    for path, names in (("/gb", chinese), ("/cp", CITIES)):
        assert [
            text[3:] for text in Selector(pages[path]["html"]).css("h2::text").getall()
        ] == names
        assert pages[path]["rendered"] is (mode == "auto")


def test_auto_without_a_browser_warns_once(site, crawl):
    site.pages = {"/": plain_page("/a", "/b"), "/a": list_page(), "/b": list_page()}
    result = crawl(site.url(), sources=True, TOPK_RENDER="auto", env=NO_BROWSER)

    assert (result.status, result.stderr.count("playwright install")) == (0, 1)
    assert [page["rendered"] for page in result.records] == [False, False]


def test_always_without_a_browser_stops_with_the_install_command(site, crawl):
    assert "playwright install" in crawl(site.url(), TOPK_RENDER="always", env=NO_BROWSER).error
    assert site.requests == []


@pytest.mark.parametrize(
    ("html", "shell"),
    [
        (f"<script>{'x = 1; ' * 500}</script><noscript>{'Enable scripts. ' * 50}</noscript>", True),
        (list_page(extra="<script src=a.js></script>"), False),
        ('<p>Short</p><script type="application/ld+json">{}</script>', False),
        ("<" * 50_000 + "<!--" * 50_000, False),
    ],
    ids=["app", "article", "data", "unclosed"],
)
def test_a_shell_has_scripts_and_little_text(html, shell):
    assert is_shell(html) is shell
