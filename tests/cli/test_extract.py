import gzip
import json

import pytest

from tests.mockserver.pages import CITIES, TITLE, list_page, list_text, plain_page


def names(record):
    return [item["name"] for item in record["items"]]


def test_files_and_folders_give_json_lines_in_any_locale(run, tmp_path):
    (folder := tmp_path / "saved" / "deeper").mkdir(parents=True)
    lists = {
        tmp_path / "a page.html": list_page().encode(),
        folder / "b.HTML.gz": gzip.compress(list_page().encode("utf-16")),
        folder / "c.txt": list_text().replace("\n", "\r\n").encode("utf-8-sig"),
    }
    for path, content in (lists | {folder / "d.html": b"<p>Hello", folder / "e.png": b""}).items():
        path.write_bytes(content)

    result = run("topkcrawl", "extract", "a page.html", "saved", env={"PYTHONIOENCODING": "ascii"})

    assert [(r["url"], names(r)) for r in result.printed] == [(p.as_uri(), CITIES) for p in lists]
    assert (result.status, result.stderr) == (0, "4 files, 3 lists\nSkipped: 1 no_list_title\n")


def test_files_and_urls_share_one_output_and_links_are_not_followed(site, run, tmp_path):
    site.pages = {"/": list_page(extra=plain_page("/next"))}
    (tmp_path / "a.html").write_text(list_page())
    arguments = ["a.html", site.url(), "-o", "out.jsonl", "-s", "TOPK_RENDER=never"]
    result = run("topkcrawl", "extract", *arguments)

    lines = (tmp_path / "out.jsonl").read_bytes().splitlines()
    assert [names(json.loads(line)) for line in lines] == [CITIES, CITIES]
    assert (result.status, result.stdout, site.paths) == (0, "", ["/"])


def test_render_runs_a_saved_page_with_the_files_beside_it_and_no_network(site, run, tmp_path):
    scripts = f"<script src={site.url('/remote.js')}></script><script src=app.js></script>"
    (tmp_path / "a.html").write_text(f"<title>{TITLE}</title><body>{scripts}")
    (tmp_path / "app.js").write_text(f"document.body.innerHTML = {json.dumps(list_page())}")

    (record,) = run("topkcrawl", "extract", "--render", "a.html").printed

    assert (names(record), record["rendered"]) == (CITIES, True)
    assert site.requests == []


def test_a_broken_file_is_reported_and_the_rest_are_read(run, tmp_path):
    (tmp_path / "a.html.gz").write_bytes(gzip.compress(list_page().encode())[:-30])
    (tmp_path / "b.html").write_text(list_page())
    result = run("topkcrawl", "extract", ".")
    assert (result.status, len(result.printed)) == (1, 1)
    assert "a.html.gz: broken gzip" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.html", "-o", "out.jsonl"], "missing.html: no such file"),
        (["out.jsonl", "-o", "out.jsonl"], "both an input and the output"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(run, tmp_path, arguments, message):
    (tmp_path / "out.jsonl").write_text("earlier")
    assert message in run("topkcrawl", "extract", *arguments).error
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
