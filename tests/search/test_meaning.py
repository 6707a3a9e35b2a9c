import re
from threading import Event

import pytest

from tests.search.shelf import BEST_IN_PUNE, fill, found, titled
from tests.search.toy_model import write_model
from tests.store.records import save_record


@pytest.fixture
def use_model(store, monkeypatch):
    """Each call stands for a new process."""
    from topkcrawl.search import meaning
    from topkcrawl.search.model import SentenceModel

    def use(name, in_background=False):
        model = SentenceModel(str(name), in_background)
        monkeypatch.setattr(meaning, "sentence_model", lambda: model)
        return model

    fill()
    return use


@pytest.fixture
def folder(tmp_path):
    return write_model(tmp_path / "modèle")


def near_misses(query):
    from topkcrawl.search.matching import search_results

    return [hit.record["title"] for hit in search_results(query).near_misses]


def test_place_time_and_ranking_still_filter(use_model, folder):
    use_model(folder)
    assert set(found("eateries in Pune")) == {*BEST_IN_PUNE, "cheap"}
    assert set(found("eateries in Pune 2023")) == {"pune23", "pune", "cheap"}
    assert found("worst eateries") == ["worst"]
    assert found("galleries in Texas") == ["texas"]
    assert found("tallest skyscrapers in Asia") == ["asia"]
    assert found("smallest skyscrapers") == found("dining in Nagpur") == found("zebras") == []


def test_the_place_is_settled_before_meaning_is_asked(use_model, folder):
    use_model(folder)
    for query in ("eateries in Mumbay", "Mumbia restaurants", "eateries in Mumbai, MH"):
        assert found(query, near=["Pune"]) == ["mumbai"], query
    for town in ("Lonavala", "Zzyzx", "Little Snoring", "Lonavala, India"):
        assert found(f"eateries in {town}") == [], town
    for query in ("restaurants Hood River", "hood river restaurants", "Half Moon Bay restaurants"):
        assert found(query) == [], query
    assert found("galleries in Paris", near=["Paris, Texas"]) == ["texas"]
    assert found("galleries in Paris", near=["Dallas"]) == ["paris"]


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("restaurants Hood River", "Hood River"),
        ("best half moon bay hotels", "Half Moon Bay, California"),
        ("best restaurants Sedona", "Sedona"),
        ("best hotels", None),
        ("most popular restaurants", None),
        ("thai restaurants", None),
        ("ocean view hotels", None),
    ],
)
def test_a_town_needs_no_in_and_plain_words_are_no_town(store, query, place):
    from topkcrawl.search.query import read_query

    assert read_query(query).where == place


@pytest.mark.parametrize(
    ("query", "unmet"),
    [
        ("vegan restaurants in Mumbai", ["vegan"]),
        ("cheapest eateries in Mumbai", ["cheapest"]),
        ("cheapest restaurants in Pune", []),
        ("recommend 3 resturants in Mumbay", []),
    ],
)
def test_wishes_that_no_answer_meets_are_named(use_model, folder, query, unmet):
    from topkcrawl.search.matching import search
    from topkcrawl.search.query import read_query
    from topkcrawl.search.wishes import unmet_wishes

    use_model(folder)
    assert (hits := search(query))
    assert unmet_wishes(read_query(query), hits) == unmet


def test_words_come_first_and_local_lists_lead_the_rest(use_model, folder):
    use_model(folder)
    assert found("best restaurants in Pune")[:3] == BEST_IN_PUNE
    assert found("eateries", near=["Mumbai"], limit=1) == ["mumbai"]
    assert found("Trishna") == ["mumbai"]


def test_near_misses_are_offered_only_without_an_answer(use_model, folder):
    use_model(folder)
    assert near_misses("galleries in Rome")[0] == "3 Best Museums in Paris"
    assert near_misses("galleries in Paris") == near_misses("zebras") == []


def test_vectors_follow_the_lists_and_the_model(use_model, folder, tmp_path):
    use_model(folder)
    assert found("forest") == []
    save_record(titled("Top 2 Trees", ["Oak", "Elm"], "plants"))
    assert found("forest") == ["plants"]
    stored = save_record(titled("Top 2 Shrubs", ["Oak", "Elm"], "plants"))
    assert (found("forest"), found("bushes")) == ([], ["plants"])
    use_model(write_model(tmp_path / "retrained", version=1))
    assert found("bushes") == ["plants"]
    stored.delete()
    assert found("bushes") == []


def test_in_the_background_a_search_does_not_wait_for_the_model(use_model, folder, monkeypatch):
    from topkcrawl.search import model

    downloaded = Event()
    monkeypatch.setattr(model, "folder_of", lambda name: downloaded.wait(30) and folder)
    monkeypatch.setattr(model, "REQUEST_WAIT_SECONDS", 0)
    loading = use_model("slow/model", in_background=True)
    assert (found("galleries"), found("museums in Texas")) == ([], ["texas"])
    downloaded.set()
    with loading._lock:
        assert found("galleries") == ["paris", "texas"]


@pytest.mark.parametrize("broken", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_broken_model_is_named_once(use_model, folder, caplog, broken):
    (folder / broken).write_text("nonsense")
    use_model(folder)
    assert found("museums in Texas") == found("museums in Paris, TX") == ["texas"]
    (warning,) = caplog.messages
    assert "TOPK_SEARCH_MODEL" in warning


def test_without_the_extra_words_are_forgiving(use_model, folder, caplog, monkeypatch):
    from topkcrawl.extras import MODULES

    monkeypatch.setitem(MODULES, "semantic", ("not_installed",))
    use_model(folder)
    save_record(titled("3 Best Excel Alternatives", ["Calc", "Sheets", "Numbers"], "excel"))
    assert found("what should i use instead of excel") == ["excel"]
    assert found("modern programming languages") == ["code"]
    assert found("worst modern programming languages") == found("rooftop hostels") == []
    assert near_misses("rooftop hostels") == ["3 Best Hostels in Lisbon"]
    (warning,) = caplog.messages
    assert '"semantic" extra' in warning


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Où manger à Paris", "Où manger à"),
        ("Essen in Berlin", "Essen in"),
        ("cafés in Paris in Texas", "cafés in in"),
    ],
)
def test_the_model_reads_a_query_less_its_places_as_typed(store, text, rest):
    from topkcrawl.search.meaning import without_places
    from topkcrawl.search.query import read_query

    assert without_places(text, read_query(text)) == rest


def test_a_large_store_answers_by_words_and_is_then_indexed(use_model, folder, monkeypatch, capsys):
    from topkcrawl.search import model

    for name in ("TOO_MANY_TO_WAIT", "WORTH_PROGRESS", "LOGGED_PROGRESS_SECONDS"):
        monkeypatch.setattr(model, name, 0)
    with use_model(folder).answering_first():
        assert (found("galleries"), found("museums in Texas")) == ([], ["texas"])
        assert not capsys.readouterr().err
    assert re.search(r"words alone.*Indexed (\d+) of \1 lists", capsys.readouterr().err, re.S)
    assert found("galleries") == ["paris", "texas"]
