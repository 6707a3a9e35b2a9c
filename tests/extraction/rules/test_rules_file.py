import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.extraction.rules.file import read_rules, save_rule
from topkcrawl.extraction.rules.rule import Rule, rule_for

TEXT = st.text(st.characters(codec="utf-8"), min_size=1).map(str.strip).filter(bool)


@pytest.mark.parametrize(
    ("written", "url", "covers"),
    [
        ("https://example.com/a", "http://WWW.example.com/a/?utm_source=x#top", True),
        ("example.com/café", "https://example.com/caf%C3%A9", True),
        ("https://bücher.example/*", "https://xn--bcher-kva.example/top", True),
        ("https://example.com/a", "https://example.com/a?page=2", False),
        ("https://example.com/charts/*", "https://example.com/charts/", True),
        ("https://example.com/charts/*", "https://example.com/chartsmith", False),
        ("https://example.com/c?week=*", "https://example.com/c?week=12", True),
        ("https://example.com/c?week=*", "https://example.com/cXweek=12", False),
        ("http://127.0.0.1:*/top/*", "http://127.0.0.1:8000/top/1", True),
        ("*/top/*", "https://example.com/top/1", True),
    ],
)
def test_which_addresses_a_rule_covers(written, url, covers):
    assert Rule(written).covers(url) == covers


def test_the_narrowest_rule_wins():
    rules = tuple(map(Rule, ["a.test/b/c", "a.test/b/*", "a.test/*"]))
    assert tuple(rule_for(f"http://a.test/{path}", rules) for path in ("b/c", "b/d", "e")) == rules


def test_saving_replaces_one_rule_and_keeps_the_users_comments(tmp_path):
    text = '# Mine\n[[rule]]\nurl = "a.test/1"\nitems = "h2"\n\n'
    text += '# A quiz\n[[rule]]\nURL = "a.test/2"\nno_list = true'
    (path := tmp_path / "rules.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    for _ in range(2):
        save_rule(path, new := Rule("https://a.test/1/", items="li"), "Taught")
    assert read_rules(path) == (Rule("a.test/2", no_list=True), new)
    assert [x for x in path.read_text().splitlines() if "#" in x] == [
        "# Mine",
        "# A quiz",
        "# Taught",
    ]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(TEXT, TEXT)
def test_any_text_from_a_page_is_read_back(tmp_path_factory, text, remark):
    path = tmp_path_factory.mktemp("rules") / "rules.toml"
    save_rule(path, rule := Rule("a.test", items="h2", after=text, skip=(text,)), remark)
    assert read_rules(path) == (rule,)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[rule]]\nurl = a.test", "line 2"),
        ('[rule]\nurl = "a.test"', r"\[\[rule\]\]"),
        ('[[rule]]\nitems = "h2"', "rule 1: it needs a url"),
        ('[[rule]]\nurl = "a.test"', "one of items"),
        ('[[rule]]\nurl = "a.test"\nitem = "h2"', "closest is items"),
        ('[[rule]]\nurl = "a.test"\nitems = "h2 >"', "no CSS selector"),
        ('[[rule]]\nurl = "a.test"\nno_list = "no"', "true or false"),
    ],
)
def test_a_bad_file_names_the_cause_and_is_not_overwritten(tmp_path, text, cause):
    (path := tmp_path / "rules.toml").write_text(text)
    with pytest.raises(ValueError, match=cause):
        save_rule(path, Rule("b.test", no_list=True))
    assert path.read_text() == text
