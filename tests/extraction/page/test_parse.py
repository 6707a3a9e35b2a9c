from hypothesis import given, settings
from hypothesis import strategies as st

import topkcrawl
from topkcrawl.extraction.page.headlines import Headlines, read_headlines
from topkcrawl.extraction.page.model import Region
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.items import Source
from topkcrawl.urls import list_id

seeded = settings(derandomize=True, max_examples=150, deadline=None)
TAGS = "div p h1 h2 h3 b a span ol ul li table tr td th br pre dl dt dd img nav script".split()
soup = st.lists(
    st.sampled_from([f"<{tag}>" for tag in TAGS] + [f"</{tag}>" for tag in TAGS])
    | st.sampled_from(
        ["1. Oak", "2. Ash", "3. Elm", "2", "Best: Yew", "Size: 3 m", "<td colspan=2>"]
    )
    | st.text(max_size=8),
    max_size=60,
).map("".join)


def lines(html, **fields):
    return parse_page(Source("", html, **fields)).lines


def test_lines_end_at_blocks_and_breaks_only():
    html = "<div>One <b>bold</b>er<br>two<p>thr\u200bee</p>four<script>x</script></div><pre>a\nb"
    assert [line.text for line in lines(html)] == ["One bolder", "two", "three", "four", "a", "b"]


def test_text_after_a_stray_closing_tag_is_read():
    assert [line.text for line in lines("<p>a</p></body></html><p>b</p>")] == ["a", "b"]


def test_style_is_estimated_from_markup():
    html = '<h2>a</h2><p style="font-size:150%"><b>b</b></p><div hidden><p>c</p></div>'
    styles = [(line.lead.size, line.lead.weight, line.lead.visible) for line in lines(html)]
    assert styles == [(24, 700, True), (24, 700, True), (16, 400, False)]


def test_measurements_count_only_on_a_rendered_page():
    html = '<p data-topk="30,700,1,2,3,4,0">a</p>'
    measured = lines(html, rendered=True)[0].lead
    assert (measured.size, measured.box, measured.visible) == (30, (1, 2, 3, 4), False)
    assert lines(html)[0].lead.size == 16


def test_a_wrapper_named_after_the_sidebar_is_no_sidebar():
    html = '<div class="has-sidebar"><p>The long main text</p><div id="sidebar">Side</div></div>'
    assert [line.region for line in lines(html)] == [0, Region.ASIDE]


def test_headlines():
    html = """<HTML LANG="de-AT"><title>A &amp; B</title><!-- <h1>no</h1> -->
    <meta content='C > D' property="og:title"><script>"<h1>no</h1>"</script>
    <svg><title>icon</title></svg><h1 class="x">E<br><em>F</em></h1><h2>G</h2><h2>H</h2>"""
    assert read_headlines(html) == Headlines("A & B", "C > D", ("E F",), "G", "de")


def test_the_id_ignores_tracking_order_and_fragment():
    plain = list_id("https://example.com/a?x=1&y=2")
    assert list_id("https://EXAMPLE.com/a?utm_source=n&y=2&x=1&gclid=7#top") == plain
    assert list_id("https://example.com/a?x=1&y=3") != plain


@seeded
@given(soup)
def test_any_markup_gives_tidy_lines_inside_their_blocks(html):
    for line in lines(html):
        assert line.text == " ".join(line.text.split()) != ""
        assert line.block.start <= line.index < line.block.end


@seeded
@given(soup)
def test_any_markup_gives_a_sound_list_or_none(html):
    ranked = topkcrawl.extract(f"<title>Top 3 trees</title>{html}", min_confidence=0)
    if ranked:
        assert [item.rank for item in ranked.items] == list(range(1, len(ranked.items) + 1))
        assert all(item.name for item in ranked.items)


def test_a_bare_menu_is_left_out_but_a_pager_is_read():
    links = "".join(f'<a href="/{at}">{at}</a> ' for at in range(20))
    source = Source("", f'<nav>{links}</nav><p>Text</p><nav class="pagination">{links}</nav>')
    assert [line.text[:4] for line in parse_page(source).lines] == ["Text", "0 1 "]
    assert len(parse_page(source, with_menus=True).lines) == 3
