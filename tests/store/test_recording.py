import sqlite3

import pytest

from tests.extraction.pages import TREES
from tests.mockserver import Reply
from tests.mockserver.paged import UNCOUNTED, series
from tests.store import scenarios


@pytest.mark.slow
def test_good_error_good_then_a_change(analyst, site):
    scenarios.good_error_good_then_a_change(analyst, site)


@pytest.mark.slow
def test_crawls_at_once(analyst, site):
    scenarios.crawls_at_once(analyst, site)


def test_an_unchanged_page_is_not_sent_again_but_still_exported(analyst, site):
    date = "Mon, 05 Jan 2026 09:30:00 GMT"
    site.pages["/"] = Reply('<a href="/trees">Trees</a>', headers={"Last-Modified": date})
    site.pages["/trees"] = Reply(scenarios.trees(["Érable", *TREES[1:]]), headers={"ETag": '"v1"'})
    (first,) = analyst.crawl(site.url()).printed
    site.pages = dict.fromkeys(site.pages, Reply(status=304))
    (second,) = analyst.crawl(site.url()).printed
    assert second["items"] == first["items"]
    home, trees = map({seen.path: seen.headers for seen in site.requests}.get, ["/", "/trees"])
    assert (home["If-Modified-Since"], trees["If-None-Match"]) == (date, '"v1"')


@pytest.mark.slow
def test_a_no_store_page_is_never_read_from_a_copy(analyst, site, tmp_path):
    """Each has one ETag whatever it holds. They say `no-store` from the start, or only later."""
    said = {"/always": "private, No-Store", "/in-304": None, "/in-200": None}
    names = TREES

    def answer(path):
        asked = [seen.headers for seen in site.requests if seen.path == path][-1]
        headers = {"ETag": '"v1"', "Cache-Control": said.get(path)}
        if "If-None-Match" in asked and path != "/in-200":
            return Reply(status=304, headers=headers if path == "/in-304" else {})
        return Reply(scenarios.trees(names), status=200 if path in said else 404, headers=headers)

    site.other_page, start = answer, ",".join(map(site.url, said))
    analyst.crawl(start)
    said, names = dict.fromkeys(said, "no-store"), scenarios.SWAPPED
    printed = analyst.crawl(start).printed
    assert [[item["name"] for item in record["items"]] for record in printed] == [names] * 3
    with sqlite3.connect(tmp_path / "new folder" / "topk.db") as store:
        assert not store.execute("SELECT * FROM store_savedresponse").fetchall()


@pytest.mark.slow
def test_a_list_whose_last_page_fails_is_stored_as_a_part(analyst, site):
    site.pages = series(["/best", "/best?page=2", "/best?page=3"], title=UNCOUNTED)
    site.pages["/best?page=3"] = Reply(status=404)
    analyst.crawl(site.url("/best"), "-a", "depth=0")
    assert [(len(x["items"]), x["complete"]) for x in analyst.lists()] == [(8, False)]


def test_saved_pages_are_stored_too(analyst, tmp_path):
    for names in (TREES, scenarios.SWAPPED):
        (tmp_path / "trees.html").write_text(scenarios.trees(names))
        analyst("extract", "trees.html")
    assert f"↑ {TREES[1]} rose from 2 to 1" in analyst("changes").stdout
    assert analyst("prune", "--keep", "1").stdout == "Dropped 1 old version\n"


@pytest.mark.slow
def test_a_store_that_cannot_be_used_is_one_line(analyst, site, tmp_path):
    assert "--since takes" in analyst("changes", "--since", "soonish").error
    assert "no list at" in analyst("changes", "--url", site.url()).error
    with sqlite3.connect(tmp_path / "new folder" / "topk.db") as database:
        database.execute(
            "INSERT INTO django_migrations VALUES (99, 'store', '9999_later', '2030-01-01')"
        )
    assert "later release" in analyst("changes").error
    (tmp_path / "notes.txt").write_text("These are notes, and no database. " * 50)
    analyst.env["TOPK_DATABASE_URL"] = "sqlite:///notes.txt"
    assert "not a database" in analyst.crawl(site.url()).error
    assert site.requests == []
    analyst.env["TOPK_DATABASE_URL"] = "mysql://me:secret@127.0.0.1/topk"
    assert "secret" not in analyst("changes").error


@pytest.mark.slow
def test_a_second_read_of_anything_unchanged_changes_nothing(analyst, site):
    scenarios.every_kind_of_fetch_twice(analyst, site)


@pytest.mark.slow
def test_a_bad_day_leaves_the_good_versions(analyst, site):
    scenarios.a_bad_day(analyst, site)


def test_a_nul_costs_that_character_alone(analyst):
    scenarios.nul_characters(analyst)


@pytest.mark.slow
def test_a_mend_and_a_shrinking_list(analyst, site):
    scenarios.a_mend_and_a_shrinking_list(analyst, site)


@pytest.mark.slow
def test_a_bot_reads_kept_pages_again_and_says_what_has_shrunk(analyst, site):
    ten = [*TREES, "Yew", "Holly", "Alder", "Hazel"]
    priced = scenarios.cafes("The 6 Best Cafés") + '<a href="/ten">The 10 Best Hedges</a>'
    site.pages = {"/": priced, "/ten": scenarios.trees(ten, "The 10 Best Hedges")}
    analyst.env["TOPK_RENDER"] = "never"
    analyst("client", "add", "--name=Guide", "--kind=news", "--area=Pune", "--url", site.url())
    analyst("client", "poll")
    (analyst.folder / "pairs.csv").write_text("rivers,Nile")
    analyst.env["TOPK_KNOWLEDGE"] = "pairs.csv"
    site.pages["/"] = priced.replace("₹249", "₹199", 1)
    site.pages["/ten"] = scenarios.trees(ten[:7], "The 10 Best Hedges")
    analyst("client", "poll")
    assert analyst.changes() == [("changed", f"Café {TREES[0]}", "₹249", "₹199")]
    assert "7 of 10" in analyst("changes").stderr


@pytest.mark.slow
def test_a_crawl_withdraws_what_a_rule_has_ruled_out(analyst, site):
    site.pages["/"] = scenarios.trees(TREES)
    analyst.crawl(site.url())
    (analyst.folder / "rules.toml").write_text(f'[[rule]]\nurl = "{site.url()}"\nno_list = true')
    analyst.crawl(site.url(), "-s", "TOPK_RULES=rules.toml")
    assert analyst("changes").stderr == "No changes, in 0 lists\n"


def test_changes_of_an_empty_store_say_how_to_fill_it(analyst):
    assert "The store is empty. To fill it" in analyst("changes").stderr
