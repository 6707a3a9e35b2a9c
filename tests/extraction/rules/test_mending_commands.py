from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.crawl.archives.warcs import response
from tests.extraction.rules.pages import OTHERS, SHOPS, cards, headings
from tests.helpers.records import record
from tests.mockserver.pages import list_page, plain_page
from tests.store.records import save_record
from topkcrawl.config import Config
from topkcrawl.crawl.archives.batch import BatchReader
from topkcrawl.extraction.knowledge.pairs import read_pairs
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.rules.file import save_rule
from topkcrawl.extraction.rules.rule import Rule
from topkcrawl.schedules.egg import Egg

LIKE = ("--like", SHOPS[0], "--like", SHOPS[-1])
CARDS = ".places h3"


def names(record):
    return [item["name"] for item in record["items"]]


@pytest.mark.slow
def test_a_crawl_obeys_what_was_saved_after_the_names_have_changed(site, run, crawl):
    links = plain_page("/town/east", "/town/west", "/quiz")
    site.pages = {"/": links, "/town/east": cards(SHOPS), "/quiz": list_page()}
    address = site.url("/town/east")
    options = ("--save", "--pattern", site.url("/town/*"), "-sTOPK_RENDER=never")
    (taught,) = run("topkcrawl", "extract", address, *LIKE, *options).printed
    assert names(taught) == SHOPS
    assert run("topkcrawl", "extract", site.url("/quiz"), "--no-list", "--save").status == 0

    site.pages |= {"/town/east": cards(OTHERS), "/town/west": cards(SHOPS[1:])}
    result = crawl(site.url("/"), depth=1)

    assert sorted(map(names, result.records)) == [OTHERS, SHOPS[1:]]
    assert result.counts("skipped") == {"no_list_title": 1, "ruled_out": 1}


@pytest.mark.slow
def test_a_saved_rule_corrects_the_default_store_at_once_and_adds_no_list(run, tmp_path):
    for name in ("town.html", "other.html"):
        (tmp_path / name).write_text(headings(SHOPS), encoding="utf-8")
    assert run("topkcrawl", "extract", "other.html", *LIKE, "--save").status == 0
    assert not (tmp_path / "data/topk.sqlite3").exists()
    wrong = run("topkcrawl", "extract", "town.html", "--like", SHOPS[0], "--like", SHOPS[-2])
    assert names(wrong.printed[0]) != SHOPS
    run("topkcrawl", "import", "-", stdin=wrong.stdout.encode())

    for name in ("town.html", "other.html"):
        assert run("topkcrawl", "extract", name, *LIKE, "--save").status == 0
    assert [names(stored) for stored in run("topkcrawl", "export").printed] == [SHOPS]

    assert "Withdrew 1" in run("topkcrawl", "extract", "town.html", "--no-list", "--save").stderr
    assert run("topkcrawl", "export").printed == []


def test_a_file_is_mended_and_a_failure_saves_nothing(run, tmp_path):
    (page := tmp_path / "town.html").write_text(headings(SHOPS), encoding="utf-8")
    env = {"TOPK_RULES": "new/rules.toml"}
    failed = run("topkcrawl", "extract", page, "--like", "Atlantis", "--save", env=env)
    assert (failed.status, failed.stdout) == (1, "")
    assert "“Atlantis” is not in the page" in failed.error
    assert not (tmp_path / "new").exists()

    assert run("topkcrawl", "extract", page, *LIKE, "--save", "-o", "a.csv", env=env).status == 0
    assert "Old Forge" in (tmp_path / "a.csv").read_text(encoding="utf-8")
    page.write_text(headings(OTHERS), encoding="utf-8")
    assert list(map(names, run("topkcrawl", "extract", page, env=env).printed)) == [OTHERS]


def test_an_archive_obeys_rules_past_its_gate(tmp_path):
    save_rule(path := tmp_path / "rules.toml", Rule("a.test/town", items=CARDS))
    save_rule(path, Rule("a.test/quiz", no_list=True))
    warc = response("http://a.test/town", cards(SHOPS)) + response("http://a.test/quiz")
    (tmp_path / "a.warc").write_bytes(warc)
    found = BatchReader(Options.from_config(Config(rules=path)), 0).archive(f"{tmp_path}/a.warc")
    assert (list(map(names, found.records)), found.skipped) == ([SHOPS], {"ruled_out": 1})


def test_a_bot_obeys_rules(site, store, environment, run, tmp_path):
    from topkcrawl.local.clients.registry import add_client, one_area
    from topkcrawl.store.lists import current_records

    site.pages = {"/": cards(SHOPS)}
    save_rule(path := tmp_path / "rules.toml", Rule(site.url("/"), items=CARDS))
    add_client("Gazette", "news", one_area("Pune"), [site.url("/")], trusted=True)
    env = {"TOPK_RULES": str(path), "TOPK_DATABASE_URL": store, "TOPK_RENDER": "never"}
    run("topkcrawl", "client", "poll", env=env)
    assert list(map(names, current_records())) == [SHOPS]


def test_an_egg_is_built_again_for_a_new_rule(tmp_path):
    egg = Egg.build("sqlite:///a", "", path := tmp_path / "rules.toml")
    assert egg.with_current_rules() is egg
    save_rule(path, Rule("a.test/café", no_list=True))
    newer = egg.with_current_rules()
    module = ZipFile(BytesIO(newer.content)).read("topkcrawl_egg.py").decode()
    assert newer.version != egg.version
    assert f"SCHEDULES_RULES = {path.read_bytes()!a}" in module


def test_pairs_on_which_sites_agree_can_be_read_back(store, run, tmp_path):
    env = {"TOPK_DATABASE_URL": store}
    empty = run("topkcrawl", "knowledge", "-o", "pairs.csv", env=env)
    assert "0 stored lists" in empty.error
    for url, concept, listed in [
        ("https://a.test/1", "Shade Trees", ["Érable", "=Oak, red", "Elm", "Yew"]),
        ("https://www.a.test/2", "Shade Trees", ["Yew", "Fir", "Ash"]),
        ("https://b.test/", "small trees", ["Lime", "erable", "=Oak, red", "Érable"]),
        ("https://c.test/", "Streets", ["Elm", "Fir", "Ash"]),
    ]:
        save_record(record(listed, url=url, concept=concept))

    assert run("topkcrawl", "knowledge", "-o", "pairs.csv", env=env).status == 0

    path = tmp_path / "pairs.csv"
    assert path.read_text("utf-8") == 'concept,instance\ntrees,Érable\ntrees,"\'=Oak, red"\n'
    assert read_pairs(path) == {"tree": {"erable", "oak red"}}
