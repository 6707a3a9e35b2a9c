import base64
import re

import pytest
from parsel import Selector

from tests.mockserver import Reply
from topkcrawl.explain.explanation import Explanation
from topkcrawl.explain.report import write_report
from topkcrawl.extraction.options import Options
from topkcrawl.items import Source

RIVERS = {"Nile": 6650, "Amazon": 6400, "Yangtze": 6300, "Mississippi": 6275, "Yenisei": 5539}
NEVER = {"TOPK_RENDER": "never"}


def page(title="The 5 longest rivers in the world", extra="", start=1):
    items = "".join(
        f"<h2>{rank}. {name}</h2><p>Length: {km} km</p>"
        f"<p>The {name} flows through several regions before it reaches the sea.</p>"
        for rank, (name, km) in enumerate(RIVERS.items(), start)
    )
    return f"<html lang=en><title>{title}</title><h1>{title}</h1><article>{items}</article>{extra}"


def report_of(html, **options):
    explanation = Explanation.on(Source("https://example.com/", html), Options(**options))
    return Selector(write_report(explanation, "it was not asked for"))


def text(report, css):
    return " ".join(" ".join(report.css(f"{css} ::text").getall()).split())


@pytest.fixture
def explain(run, tmp_path):
    (tmp_path / "rivers.html").write_text(page())

    def explain(*arguments, env=None):
        result = run("topkcrawl", "explain", *arguments, "-o", "out/report.html", env=env)
        assert result.status == 0, result.stderr
        return Selector((tmp_path / "out/report.html").read_text())

    return explain


def test_the_report_has_the_fields_the_candidates_and_the_table():
    report = report_of(page())
    assert "k 5 Concept rivers Criterion longest" in text(report, "#title")
    assert re.match(r"[01]\.\d+ chosen \d\.\d\d \d\.\d\d 5 .*Nile Amazon", text(report, ".best"))
    assert "1 Nile 6650 km" in text(report, "#table")


@pytest.mark.parametrize(
    ("html", "options", "words"),
    [
        ("", {}, "Neither the title nor the headline"),
        ("<title>Top 10 rivers</title>", {}, "no run of similar lines"),
        ("<title>Top 10 rivers</title>" + "<div>" * 600, {}, "nested more than 500 deep"),
        (page(), {"min_confidence": 1.1}, "TOPK_MIN_CONFIDENCE asks for 1.1"),
        (page("Top 30 rivers"), {"ranker": "plain"}, "exactly as many items"),
        (page("Top 10 rivers"), {"min_confidence": 0}, "announces 10 items, and only 5"),
        (page("Top 10 rivers", start=6), {"min_confidence": 0}, "don't include rank 1"),
    ],
    ids=range(7),
)
def test_no_list_is_explained(html, options, words):
    report = report_of(html, **options)
    assert words in text(report, "#verdict")
    assert not report.css("#table")


def test_a_rejected_page_still_shows_its_count():
    assert "k 5 Concept rivers" in text(report_of(page(), min_confidence=1.1), "#title")


def test_text_from_the_page_stays_text():
    markup = "&lt;script&gt;go()&lt;/script&gt;&lt;img src=x onerror=go()&gt; {{ 7 * 7 }}"
    report = report_of(page(f"The 5 longest rivers {markup}").replace("6650 km", markup))
    assert "<script>go()</script><img src=x onerror=go()> {{ 7 * 7 }}" in text(report, "#table")
    assert not report.css("script, img, link, iframe")


def test_a_saved_page_is_outlined_and_reaches_no_network(explain, site, tmp_path):
    url = site.url()
    extra = f"""<link rel=stylesheet href={url}a.css><link rel=prefetch href={url}b><img src={url}c>
      <iframe src={url}d></iframe><meta http-equiv=refresh content="0;{url}e">
      <style>@import "{url}f.css";</style>
      <script>fetch("{url}g"); document.body.remove()</script>"""
    (tmp_path / "saved.html").write_text(page(extra=extra))
    report = explain("saved.html")
    assert base64.b64decode(report.css("img").attrib["src"].partition(",")[2])[:2] == b"\xff\xd8"
    assert (
        text(report, "#screenshot p") == "The chosen items are outlined. Pictures are not loaded."
    )
    assert site.requests == []


def test_a_url_is_fetched_once_and_rendered(explain, site):
    script = "<script>document.querySelector('h2').textContent = '1. White Nile'</script>"
    site.pages["/rivers"] = page(extra=f"<a href=/other>Other</a>{script}")
    report = explain(site.url("/rivers"))
    assert "White Nile" in text(report, "#table")
    assert report.css("#screenshot img")
    assert [seen.path for seen in site.requests] == ["/robots.txt", "/rivers"]


def test_a_url_with_no_list_title_has_a_report_too(explain, site):
    site.pages["/old"] = Reply(status=301, headers={"Location": "/about"})
    site.pages["/about"] = page("About us")
    report = explain(site.url("/old"), env=NEVER)
    assert "no_list_title" in text(report, "#verdict")
    assert "TOPK_RENDER is never" in text(report, "#screenshot")


def test_without_a_browser_it_says_why_and_honours_settings(explain):
    report = explain("rivers.html", "-s", "TOPK_RANKER=plain", env={"TOPK_BROWSER_PATH": "/none"})
    assert "there is no browser at /none" in text(report, "#screenshot")
    assert "plain ranker" in text(report, "#candidates")


@pytest.mark.parametrize(
    ("path", "words"), [("/closed", "robots.txt"), ("/map.xml", "lists other")]
)
def test_what_may_not_be_fetched_leaves_no_report(run, site, tmp_path, path, words):
    site.pages["/robots.txt"] = Reply("User-agent: *\nDisallow: /closed", "text/plain")
    sitemap = f"<urlset><url><loc>{site.url('/a')}</loc></url></urlset>"
    site.pages["/map.xml"] = Reply(sitemap, "application/xml")
    assert words in run("topkcrawl", "explain", site.url(path), env=NEVER).error
    assert set(site.paths) <= {"/map.xml"}
    assert not (tmp_path / "report.html").exists()


def test_the_page_is_never_replaced_by_its_report(run, tmp_path):
    (tmp_path / "report.html").write_text(page())
    assert "would replace" in run("topkcrawl", "explain", "report.html", "-o", "report.html").error
    assert (tmp_path / "report.html").read_text() == page()


def test_by_default_only_an_earlier_report_is_replaced(run, tmp_path):
    (tmp_path / "page.html").write_text(page())
    (report := tmp_path / "report.html").write_text("Sales in March")
    assert "would replace" in run("topkcrawl", "explain", "page.html").error
    assert report.read_text() == "Sales in March"
    assert run("topkcrawl", "explain", "page.html", "-o", report, env=NEVER).status == 0
    assert run("topkcrawl", "explain", "page.html", env=NEVER).status == 0


def test_a_page_without_a_list_has_numbered_guesses():
    guesses = text(report_of(page("Notes on geography")), "#guesses")
    assert "--pick N --save" in guesses and "5 items: Nile, Amazon, Yangtze, …, Yenisei" in guesses
