import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from parsel import Selector

from tests.exporters.samples import export, record, towns

both = pytest.mark.parametrize("format", ["md", "html"])
PIECES = [*"\\`*_[]()|~$#<>&!\"' \né", "<b>", "&amp;", "&#60;", "javascript:", "{{ 1 }}"]


def shown(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        text = MarkdownIt().enable(["table", "strikethrough"]).render(text)
    return Selector(text or "<p>")


def texts(page, css):
    return [" ".join(node.xpath("string()").get().split()) for node in page.css(css)]


@both
def test_a_table_for_each_list(tmp_path, format):
    stale = towns() | {"stale_since": "2026-02-01T00:00:00Z"}
    page = shown(export(tmp_path / f"a.{format}", stale, record("Other", ["a"])))
    assert texts(page, "h2") == ["The 3 coldest towns", "Other"]
    assert texts(page, "thead th")[:4] == ["Rank", "Name", "Low", "Founded"]
    assert texts(page, "tbody tr > *")[:4] == ["1", "Tromsø", "-18 °C", "June 1794"]
    assert "stale since 2026-02-01" in texts(page, "body")[0]
    assert not shown(export(tmp_path / f"b.{format}")).css("table")


@both
@settings(derandomize=True, max_examples=60, deadline=None)
@given(text=st.lists(st.sampled_from(PIECES), min_size=1).map("".join).filter(str.strip))
@example(text="![a](http://example.test/a.png) <script>alert(1)</script> a\\|b #")
def test_text_stays_text(tmp_path_factory, format, text):
    listed = record(text, [text, "b"], **{text: ("text", (text,), None)})
    listed["items"][0]["url"] = 'https://example.test/a_(b)|"<c>?d=1&e=2'
    listed["items"][1]["url"] = "javascript:alert(1)"
    page = shown(export(tmp_path_factory.getbasetemp() / f"a.{format}", listed))
    plain = " ".join(text.split())
    assert texts(page, "h2") == [plain]
    assert texts(page, "tr > *") == ["Rank", "Name", plain, "1", plain, plain, "2", "b", ""]
    assert [link[:20] for link in page.css("a::attr(href)").getall()] == [
        "https://example.test"
    ] * 2
    assert not page.css("script, img, b, em, code")
