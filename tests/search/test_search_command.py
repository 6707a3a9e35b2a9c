import pytest

from tests.search.shelf import fill, titled
from tests.store.records import save_record


@pytest.fixture
def search(store, run):
    fill()
    return lambda *arguments: run(
        "topkcrawl", "search", *arguments, env={"TOPK_DATABASE_URL": store}
    )


def test_json_lines_are_records_best_first(search):
    records = search("top 2 restaurants in Pune 2025", "--json").printed
    assert [(r["time"], len(r["items"])) for r in records] == [("2025", 2), (None, 2)]


def test_an_item_is_shown_with_its_rank_and_as_plain_text(search):
    save_record(titled("Top 2 [red]Towers\x1b[2J", ["Shard", "Burj Khalifa"]))
    shown = search("Burj", "Khalifa").stdout
    assert "Burj Khalifa is #1 of 3 in The 3 Tallest Buildings in Asia" in shown
    assert "[red]Towers" in shown
    assert "\x1b" not in shown


def test_consensus_shows_each_source_and_its_rank(search):
    shown = search("top 2 restaurants in Pune", "--consensus").stdout
    assert "[1] #1, [2] #2, [3] #2" in shown
    assert "https://pune23.test/" in shown
    (merged,) = search("top 2 restaurants in Pune", "--consensus", "--json").printed
    assert [len(item["sources"]) for item in merged["items"]] == [3, 2]


def test_consensus_says_which_word_no_voting_list_has(search):
    save_record(titled("Top 2 Electric Kettles", ["Arden Pour", "Brewa One"]))
    shown = search("cordless electric kettles", "--consensus").stdout
    assert "Arden Pour" in shown
    assert "No list’s title says “cordless”" in shown


def test_nothing_found_is_said_on_standard_error(search):
    result = search("submarines", "--json", "--consensus")
    assert (result.status, result.stdout) == (0, "")
    assert "No lists match" in result.stderr


def test_a_query_past_the_limit_is_refused(search):
    assert "at most 300 characters" in search("a" * 301).error


def test_near_misses_stand_apart_and_never_in_json(search):
    shown, as_json = search("rooftop hostels"), search("rooftop hostels", "--json")
    assert shown.stdout == as_json.stdout == ""
    assert "Near misses" in shown.stderr
    assert "https://hostels.test/" in shown.stderr
    assert "Lisbon" not in as_json.stderr
