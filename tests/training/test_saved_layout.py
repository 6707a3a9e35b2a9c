from parsel import Selector

from topkcrawl.extraction.page.model import MEASUREMENTS
from topkcrawl.training.rendering import render_pages


def test_pages_are_laid_out_with_no_script_or_request(site):
    styled = f"""<style>p {{ font-size: 30px }}</style><link rel=stylesheet href={site.url()}>
        <p>Zürich</p><script>document.body.innerHTML = ''</script><iframe src={site.url()}>"""
    leaving = f"<meta http-equiv=refresh content='0; url={site.url()}'><p>Second</p>"
    first, _, last = render_pages([styled, leaving, "<p>Last</p>"])

    assert Selector(first).css("p::text").get() == "Zürich"
    assert Selector(first).css("p").attrib[MEASUREMENTS].startswith("30,400,")
    assert Selector(last).css("p::text").get() == "Last"
    assert site.requests == []


def test_without_a_browser_no_page_is_rendered(monkeypatch):
    monkeypatch.setenv("TOPK_BROWSER_PATH", "/nowhere/chromium")
    assert render_pages(["<p>One", "<p>Two"]) == [None, None]
