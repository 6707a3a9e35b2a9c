"""Each page gives the JSON beside it. README.md says how to add one."""

import json
from pathlib import Path
from urllib.parse import unquote

import pytest

from topkcrawl.errors import NoList
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.steps import extract_lists
from topkcrawl.items import Source

FOLDER = Path(__file__).parent
STYLED = FOLDER / "styled"
PAGES = sorted(FOLDER.rglob("*.html"))
STYLED_PAGES = [page for page in PAGES if page.is_relative_to(STYLED)]
URL = "https://example.com/list"
# These come from the run or from the models' weights, and say nothing of the page.
UNCOMPARED = ("format", "id", "url", "main", "fetched_at", "confidence", "scores")


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(part) for key, part in value.items() if part not in (None, {})}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


def comparable(record):
    return without_nulls({key: part for key, part in record.items() if key not in UNCOMPARED})


def extracted(page):
    try:
        lists = extract_lists(Source(URL, page.read_text(encoding="utf-8-sig")), Options())
    except NoList as refusal:
        return {"no_list": [refusal.reason]}
    main, *others = (comparable(ranked.to_dict()) for ranked in lists)
    return main | {"others": others} if others else main


def expected(page):
    path = page.with_suffix(".json")
    return json.loads(path.read_bytes()) if path.exists() else None


@pytest.fixture
def check(request):
    def check(page, found):
        wanted = expected(page)
        if wanted and "no_list" in found and found["no_list"][0] in wanted.get("no_list", ()):
            return
        if not request.config.getoption("rewrite", False):
            assert wanted, f"{page.name} has no expected JSON: run `make expectations`"
            assert found == wanted, f"{page.name}: if this is right, run `make expectations`"
        elif found != wanted:
            text = json.dumps(found, indent=2, ensure_ascii=False)
            page.with_suffix(".json").write_text(text + "\n", encoding="utf-8")

    return check


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page not in STYLED_PAGES],
    ids=lambda page: page.relative_to(FOLDER).with_suffix("").as_posix(),
)
def test_page(page, check):
    check(page, extracted(page))


@pytest.mark.slow
def test_styled_pages_in_the_browser(run, check):
    records = run("topkcrawl", "extract", *STYLED_PAGES, "--render").printed
    found = {unquote(record["url"]): comparable(record) for record in records}
    assert len(found) == len(records)
    for page in STYLED_PAGES:
        # The command prints no reason beside a page that has no list.
        check(page, found.get(unquote(page.as_uri()), {"no_list": ["any"]}))


def test_most_styled_pages_need_the_browser():
    def names(record):
        return [item["name"] for item in record.get("items", ())]

    right = [page for page in STYLED_PAGES if names(extracted(page)) == names(expected(page))]
    assert len(right) <= len(STYLED_PAGES) / 2


def test_every_expectation_has_its_page():
    assert [path for path in FOLDER.rglob("*.json") if path.with_suffix(".html") not in PAGES] == []
