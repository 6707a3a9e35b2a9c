import pytest

from tests.local.clients.sites import STORIES, paper
from tests.mockserver.pages import TITLE, list_page

# Every process of the poll loads this. It makes two marked pages as costly as a hostile one.
COSTLY_PAGES = """
import signal
from topkcrawl.extraction.page import document

def parse_html(html, parse=document.parse_html):
    if "<!--slow-->" in html:
        signal.setitimer(signal.ITIMER_PROF, min(signal.getitimer(signal.ITIMER_PROF)[0], 0.01))
        while True:
            pass
    if "<!--huge-->" in html:
        bytearray(4 * 1024**3)
    return parse(html)

document.parse_html = parse_html
"""


@pytest.mark.slow
def test_a_page_past_a_cap_costs_only_itself(new_site, add, poll, shown, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(COSTLY_PAGES)
    monkeypatch.syspath_prepend(tmp_path)
    slow, huge, lists = new_site(), new_site(), new_site()
    slow.pages["/"], huge.pages["/"] = paper(body="<!--slow-->"), paper(body="<!--huge-->")
    costly = {f"/{kind}": list_page(extra=f"<!--{kind}-->") for kind in ("slow", "huge", "fine")}
    links = "".join(f"<a href={path}>{TITLE}</a>" for path in costly)
    lists.pages = costly | {"/": paper(body=f"<nav>{links}</nav>")}
    add("slow", slow.url())
    add("huge", huge.url())
    client = add("lists", lists.url())

    results = poll()
    assert "more than 60 seconds" in results["slow"].problem
    assert "too much memory" in results["huge"].problem
    assert (results["lists"].lists, len(shown(client))) == (1, len(STORIES))
