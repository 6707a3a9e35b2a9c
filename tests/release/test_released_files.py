"""The releases' exports, rules and paused jobs, and the first one's trained models."""

import json
import shutil

import jsonschema
import openpyxl
import pyarrow.parquet
import pytest

from tests.release import sites
from tests.release.pinned import (
    FIRST,
    FIXTURES,
    FOLDER,
    OLDER_ARE_SLOW,
    QUICK,
    RELEASES,
    SECOND,
    assert_holds,
    csv_rows,
    json_lines,
    names_by_url,
)

MODELS = FIXTURES / FIRST / "models"


@pytest.fixture(params=RELEASES)
def exports(request):
    return FIXTURES / request.param / "exports"


@pytest.fixture
def records(exports):
    return json_lines((exports / "lists.jsonl").read_bytes())


def sheets(path):
    """Each sheet's rows, by their column's heading."""
    tables = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}
    return {
        title: [dict(zip(heading, row, strict=True)) for row in rows]
        for title, (heading, *rows) in tables.items()
    }


READERS = {
    "jsonl": lambda path: json_lines(path.read_bytes()),
    "csv": lambda path: [
        row | {"attributes": json.loads(row["attributes"] or "{}")}
        for row in csv_rows(path.read_bytes().decode())
    ],
    "parquet": lambda path: pyarrow.parquet.read_table(path).to_pylist(),
    "xlsx": sheets,
}


@pytest.mark.parametrize("ending", READERS)
def test_an_export_converts_as_it_did(command, exports, tmp_path, ending):
    name, read = f"lists.{ending}", READERS[ending]
    assert command("export", exports / "lists.jsonl", "-o", name).status == 0
    assert_holds(read(tmp_path / name), read(exports / name))


@pytest.mark.parametrize("name", ["lists.md", "lists.html"])
def test_an_export_becomes_a_document(command, exports, records, tmp_path, name):
    assert command("export", exports / "lists.jsonl", "-o", name).status == 0
    text = (tmp_path / name).read_text("utf-8")
    assert all(item["name"] in text for record in records for item in record["items"])


def test_its_records_fit_the_schema(command, records):
    schema = json.loads(command("export", "--schema").stdout)
    for record in records:
        jsonschema.validate(record, schema)


@pytest.mark.parametrize("exports", OLDER_ARE_SLOW, indirect=True)
def test_a_crawl_appends_to_its_exports(exports, run, site, tmp_path):
    names = ["lists.jsonl", "lists.csv", "lists.md"]
    for name in names:
        shutil.copy(exports / name, tmp_path)
    outputs = [f"-o{name}" for name in names]
    env = sites.Web(site, sites.first_day()).env
    assert run("topkcrawl", "crawl", sites.TEAS, *QUICK, *outputs, env=env).status == 0
    for name in names:
        old, new = ((folder / name).read_bytes() for folder in (exports, tmp_path))
        assert new.startswith(old) and "Gyokuro 玉露" in new[len(old) :].decode()
    assert READERS["csv"](tmp_path / "lists.csv")[-1]["name"] == "Maté"


def test_its_rules_are_obeyed(run, site):
    web, rules = sites.Web(site, sites.first_day()), FIXTURES / SECOND / "data" / "rules.toml"
    pages = [sites.SOUTH, sites.COAST, sites.QUIZ]
    result = run("topkcrawl", "extract", *pages, *QUICK, env=web.env | {"TOPK_RULES": str(rules)})
    assert set(web.statuses) == set(pages)
    assert names_by_url(result.printed) == [
        (sites.COAST, sites.TRAILS[2:]),
        (sites.SOUTH, sites.TRAILS[:0:-1]),
    ]


@pytest.mark.parametrize("release", OLDER_ARE_SLOW)
def test_a_paused_job_resumes(release, run, site, tmp_path):
    """It has two lists, two pages waiting, and two of a third list's three pages."""
    shutil.copytree(FIXTURES / release / "paused", tmp_path, dirs_exist_ok=True)
    outputs = tmp_path / "job" / "job-outputs.json"
    outputs.write_text(outputs.read_text().replace(FOLDER, str(tmp_path)))
    earlier = (tmp_path / "lists.jsonl").read_bytes()
    web = sites.Web(site, sites.first_day())
    arguments = [sites.GUIDE, *QUICK, "-s", "JOBDIR=job", "-o", "lists.jsonl"]
    result = run("topkcrawl", "crawl", *arguments, env=web.env)
    assert result.status == 0, result.stderr
    assert set(web.statuses) == {sites.TEAS, sites.HILLS, sites.TOWN_PAGES[2]}
    written = (tmp_path / "lists.jsonl").read_bytes()
    assert written.startswith(earlier)
    assert names_by_url(json_lines(written[len(earlier) :])) == [
        (sites.HILLS, ["Säntis", "Říp", "Sinhagad", "Fløyen"]),
        (sites.TEAS, ["Lóngjǐng 龙井", "Gyokuro 玉露", "Assam", "Maté"]),
        (sites.TOWNS, sites.TOWN_NAMES),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("release", OLDER_ARE_SLOW)
def test_a_paused_job_gives_a_replaced_file_all_its_lists(release, run, site, tmp_path):
    """The job has been moved, so it knows its output by another path."""
    shutil.copytree(FIXTURES / release / "paused", tmp_path, dirs_exist_ok=True)
    earlier = json_lines((tmp_path / "lists.jsonl").read_bytes())
    arguments = [sites.GUIDE, *QUICK, "-s", "JOBDIR=job", "-O", "lists.jsonl"]
    result = run("topkcrawl", "crawl", *arguments, env=sites.Web(site, sites.first_day()).env)
    written = json_lines((tmp_path / "lists.jsonl").read_bytes())
    assert (result.status, written[:2], len(written)) == (0, earlier, 5)


@pytest.fixture
def page(tmp_path):
    html = sites.ranking("The 5 Best Cafés", sites.TOWN_NAMES[:5])
    (path := tmp_path / "page.html").write_text(html, "utf-8-sig")
    return path


def test_its_models_are_refused_with_the_command_that_retrains_them(command, page):
    error = command("extract", page, "-s", f"TOPK_MODELS={MODELS}").error
    assert "TOPK_MODELS" in error and "topkcrawl train CORPUS -o" in error
