"""What the commands offer for a page that gives no list."""

import json
from functools import partial

import pytest

from tests.helpers.commands import QUICK, crawl_options
from tests.mockserver.pages import CITIES, HERBS, TOOLS, list_page, plain_page, shed_page

PART = list_page(CITIES, "The 12 Best Cities to Visit in Europe")


def names(record):
    return [item["name"] for item in record["items"]]


@pytest.fixture
def command(run):
    return partial(run, "topkcrawl")


@pytest.fixture
def shed(tmp_path):
    (path := tmp_path / "shed.html").write_text(shed_page())
    return path


def test_a_page_without_a_list_shows_guesses_and_the_command(command, shed):
    result = command("extract", shed)
    assert (result.status, result.stdout) == (0, "")
    assert "6 items: Basil, Chervil, Dill, …, Tarragon" in result.stderr
    assert f"topkcrawl extract {shed} --guesses" in result.stderr


def test_a_pick_is_saved_as_a_rule_that_outlives_its_names(command, shed):
    guesses = command("extract", shed, "--guesses").printed
    [number] = [guess["guess"] for guess in guesses if names(guess) == TOOLS]
    [picked] = command("extract", shed, "--pick", number, "--save").printed
    assert (names(picked), picked["confidence"]) == (TOOLS, 1)
    assert list(map(names, command("extract", shed, "--guesses").printed)) == [*map(names, guesses)]
    shed.write_text(shed_page(tools=["Rake", "Shears", "Sieve"]))
    assert list(map(names, command("extract", shed).printed)) == [["Rake", "Shears", "Sieve"]]


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["--pick", "5"], "there is no guess 5: the last is"),
        (["--pick", "1", "--like", "Dill"], "give either --like or --pick"),
        (["--guesses", "--save"], "--save needs"),
        (["other.html", "--guesses"], "--guesses is about one page"),
    ],
)
def test_what_cannot_be_picked_is_refused(command, shed, arguments, why):
    assert why in command("extract", shed, *arguments).error


def test_saved_pages_that_are_skipped_are_logged(command, shed, tmp_path):
    (tmp_path / "part.html").write_text(PART)
    (tmp_path / "whole.html").write_text(list_page())
    result = command("extract", tmp_path, "-s", "TOPK_SKIPPED=logs/skipped.jsonl")
    part, notes = map(json.loads, (tmp_path / "logs/skipped.jsonl").read_text().splitlines())
    assert (part["reason"], names(part["guess"])) == ("incomplete", CITIES)
    assert (notes["url"], notes["reason"]) == (shed.as_uri(), "no_list_title")
    assert f"Doubtful: {part['url']} (incomplete)" in result.stderr


def test_a_crawl_logs_each_skipped_page_and_names_the_doubtful(crawl, site, tmp_path):
    site.pages = {"/": plain_page("/shed", "/part", "/gone"), "/shed": shed_page(), "/part": PART}
    result = crawl(start=site.url(), TOPK_SKIPPED=tmp_path / "skipped.jsonl")
    lines = map(json.loads, (tmp_path / "skipped.jsonl").read_text().splitlines())
    skips = {
        line["url"]: (line["reason"], line["guess"] and names(line["guess"])) for line in lines
    }
    assert skips.pop(site.url("/shed")) in [("no_list_title", HERBS), ("no_list_title", TOOLS)]
    assert skips == {
        site.url(): ("no_list_title", None),
        site.url("/part"): ("incomplete", CITIES),
        site.url("/gone"): ("http_404", None),
    }
    assert f"Doubtful: {site.url('/part')} (incomplete)" in result.stderr


def test_a_withheld_part_is_guessed_and_not_counted_as_stored(run, site, tmp_path):
    options = crawl_options(**QUICK, TOPK_DATABASE_URL=f"sqlite:///{tmp_path / 'lists.db'}")
    site.pages = {"/": list_page()}
    assert "Stored 1 list" in run("topkcrawl", "extract", site.url(), *options).stderr
    site.pages = {"/": PART}
    summary = run("topkcrawl", "extract", site.url(), *options).stderr
    assert "0 lists" in summary and "Stored" not in summary
    assert f"topkcrawl extract {site.url()} --pick 1 --save" in summary
