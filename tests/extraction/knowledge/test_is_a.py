import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.extraction.knowledge import Knowledge, place_kind
from topkcrawl.extraction.knowledge.table import Table


@pytest.mark.parametrize(
    ("concept", "text", "expected"),
    [
        ("dogs", "1. Golden Retrievers", (2, 3)),
        ("Small Dog Breeds", "The beagle", (1, 2)),
        ("Herbs and Flowers", "Basil", (1, 1)),
        ("physicists", "Albert Einstein (1879)", (2, 3)),
        ("geese", "Canada goose", (2, 2)),
        ("cities", "SAO PAULO, Brazil", (2, 3)),
        ("country", "The U.S.", (2, 3)),
        ("Länder", "Frankreich", (1, 1)),
        ("travel destinations", "New Zealand", (2, 2)),
        ("states", "Sign in or subscribe", (0, 4)),
        ("rivers", "Privacy policy", (0, 2)),
        ("rivers", "", (0, 0)),
    ],
)
def test_longest_match(concept, text, expected):
    assert Knowledge.load().instances(concept).longest_match(text) == expected


@pytest.mark.parametrize("concept", ["", "?", "zorblets", "entities"])
def test_unknown_and_boundless_concepts_have_no_instances(concept):
    assert not Knowledge.load().instances(concept)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Asia", "continent"),
        ("UK", "country"),
        ("Texas", "state"),
        ("pune", "city"),
        ("Tips", None),
    ],
)
def test_place_kind(name, kind):
    assert place_kind(name) == kind


KEYS = st.text("ab é", min_size=1, max_size=4)


@settings(derandomize=True, max_examples=200)
@given(st.dictionaries(KEYS, st.lists(KEYS, min_size=1, max_size=3)), KEYS)
def test_a_table_answers_as_a_dict_does(rows, other):
    lines = sorted("\t".join([key, *values]).encode() + b"\n" for key, values in rows.items())
    table = Table(b"".join(lines))
    for key in [*rows, other]:
        assert table.row(key) == rows.get(key, [])
