import json

from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.extraction.page import json_ld
from topkcrawl.extraction.page.document import read_document

KEYS = st.sampled_from(["name", "url", "item", "@graph", "author"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


def test_broken_blocks_and_other_scripts_are_skipped():
    blocks = ["{", "[" * 100_000, "", '{"name": "Café\nRoma"}', '{"@type": "ItemList"}']
    html = "".join(f'<script type="application/ld+json">{block}</script>' for block in blocks)
    scripts = read_document(html + '<script>{"name": "code"}</script>', "").json_ld_scripts
    assert json_ld.parse_blocks(scripts) == [{"name": "Café\nRoma"}, {"@type": "ItemList"}]
    assert json_ld.parse_blocks(scripts, mentioning="ItemList") == [{"@type": "ItemList"}]


def test_an_author_is_none_of_a_page_s_main_things():
    blocks = [{"@graph": [{"name": "Story", "author": {"name": "Ann"}}]}]
    assert list(map(json_ld.text_of, json_ld.main_things(blocks))) == ["", "Story"]
    assert list(map(json_ld.text_of, json_ld.all_things(blocks))) == ["", "Story", "Ann"]


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(VALUES)
def test_a_value_of_any_shape_is_read(value):
    blocks = json_ld.parse_blocks([json.dumps(value)])
    everything = list(json_ld.all_things(blocks))
    assert all(thing in everything for thing in json_ld.main_things(blocks))
    assert isinstance(json_ld.thing_of(value), dict)
    for text in (json_ld.text_of(value), json_ld.url_of(value)):
        assert b"\0" not in text.encode()
