"""Which runs may replace an earlier file."""

import json
from collections import Counter

import pytest

from tests.exporters.samples import as_lines, export, record
from topkcrawl.cli import main
from topkcrawl.exporters.list_urls import appended_urls, list_urls
from topkcrawl.exporters.output import Output
from topkcrawl.exporters.replacing import reason_to_keep
from topkcrawl.exporters.tally import Tally, is_notice
from topkcrawl.settings import project_settings

FORMATS = ("jsonl", "csv", "parquet", "xlsx", "md", "html", "json", "xml")
LISTS = [record(f"Top {number}", ["Ash", "Elm"], f"/list/{number}") for number in range(30)]
URLS = [listed["url"] for listed in LISTS]
ELSEWHERE = [f"https://other.test/{number}" for number in range(30)]


def tally(asked, notices=0, limit=None, **skipped):
    made = Tally(skipped=Counter(skipped), notices=notices, limit=limit)
    for url in asked:
        made.ask_for(url)
    return made


KEPT = {
    "a notice for a start page": (0, tally(["https://example.test/"], no_list_title=1)),
    "a notice in any language on most pages": (2, tally(URLS, no_list_title=28)),
    "server errors": (2, tally(URLS, http_503=28)),
    "a misrouted server": (2, tally(URLS, http_404=28)),
    "redirects to a login": (2, tally(URLS, offsite_redirect=28)),
    "errors on the lists alone": (2, tally(URLS, http_403=28, no_list_title=500)),
    "an error on the page that links to most": (2, tally(URLS[:2], timeout=1, no_list_title=9)),
    "another site's errors": (2, tally(ELSEWHERE, http_429=28)),
    "another site's notices": (2, tally(ELSEWHERE, notices=28, no_list_title=28)),
    "a time limit, early on": (4, tally(URLS[:4], limit="time")),
}
REPLACED = {
    "many pages without lists": (30, tally(URLS, no_list_title=500, low_confidence=40)),
    "a few dead links and errors": (27, tally(URLS, http_404=2, http_500=1)),
    "many links that are always refused": (30, tally(URLS, http_403=90)),
    "a smaller site with dead links": (1, tally(ELSEWHERE, http_404=3, no_list_title=1)),
    "a smaller site with an error": (2, tally(ELSEWHERE, http_500=1, no_list_title=5)),
    "a part of the site": (2, tally(URLS[:2], http_404=1)),
    "a feed's new entries": (25, tally(["https://example.test/feed"], timeout=1)),
    "a limit on the count": (4, tally(URLS[:5], http_500=1, limit="count")),
}


@pytest.mark.parametrize("case", KEPT | REPLACED)
def test_only_a_run_that_mostly_failed_keeps_the_file(tmp_path, case):
    (path := tmp_path / "a.jsonl").write_bytes(as_lines(*LISTS))
    assert bool(reason_to_keep([path], "jsonl", *(KEPT | REPLACED)[case])) == (case in KEPT)


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_is_read_back_and_kept(tmp_path, format, capsys):
    odd = [record("T", ["a"], "/a_b?c=1&d=*"), record("T", ["a"]) | {"url": "file:///a_b.html"}]
    path = export(tmp_path / f"a.{format}", *LISTS[:4], *odd)
    assert list_urls(path, format) == {*URLS[:4], *(listed["url"] for listed in odd)}
    path.chmod(0o600)
    earlier = path.read_bytes()

    for name in (f"a.partial.{format}", f"a.partial-2.{format}"):
        (output := Output(path, project_settings())).write(LISTS[0])
        assert output.close(tally(URLS, no_list_title=29), even_if_empty=True) == 1
        assert capsys.readouterr().err.endswith(f"its lists are in {tmp_path / name}\n")
        assert list_urls(tmp_path / name, format) == {URLS[0]}
        assert (tmp_path / name).stat().st_mode & 0o777 == 0o600
    assert path.read_bytes() == earlier


@pytest.mark.parametrize("format", FORMATS)
def test_no_lists_replace_only_a_file_that_has_none(tmp_path, format):
    path = export(tmp_path / f"a.{format}")
    assert Output(path, project_settings()).close(even_if_empty=True) == 0
    path.write_text("notes\n")
    assert Output(path, project_settings()).close(even_if_empty=True) == 1
    assert (path.read_text(), list(tmp_path.iterdir())) == ("notes\n", [path])


@pytest.mark.parametrize("earlier", ["earlier", None])
def test_ctrl_c_puts_the_lists_so_far_beside_the_file(tmp_path, earlier):
    path = tmp_path / "a.xlsx"
    if earlier:
        path.write_text(earlier)
    output = Output(path, project_settings(), spools=True)
    with pytest.raises(KeyboardInterrupt), output.surviving_ctrl_c():
        output.write(LISTS[0])
        raise KeyboardInterrupt
    assert list_urls(tmp_path / "a.partial.xlsx", "xlsx") == {URLS[0]}
    assert [path.read_text() for path in tmp_path.glob("a.xlsx*")] == [earlier] * bool(earlier)


@pytest.mark.parametrize("lines", [b"", as_lines(LISTS[0]) + b"oops\n" * 29], ids=len)
def test_an_empty_or_mostly_damaged_input_does_not_replace_an_export(tmp_path, lines, capsys):
    path = export(tmp_path / "a.csv", *LISTS)
    (tmp_path / "in.jsonl").write_bytes(lines)
    assert main(["export", str(tmp_path / "in.jsonl"), "-o", str(path)]) == 1
    assert "a.csv was not replaced" in capsys.readouterr().err
    assert list_urls(path, "csv") == set(URLS)


def test_a_folder_is_exported_without_its_partial_files(tmp_path):
    for name in ("a.jsonl", "a.partial.jsonl", "a.partial-2.jsonl"):
        (tmp_path / name).write_bytes(as_lines(LISTS[0]))
    assert main(["export", str(tmp_path), "-o", str(tmp_path / "all.json")]) == 0
    assert len(json.loads((tmp_path / "all.json").read_text())) == 1


@pytest.mark.parametrize("format", ["jsonl", "csv", "md"])
def test_only_whole_lists_past_the_offset_count_as_appended(tmp_path, format):
    offset = export(tmp_path / f"first.{format}", LISTS[0]).stat().st_size
    path = export(tmp_path / f"a.{format}", *LISTS[:3])
    assert appended_urls(path, format, offset) == URLS[1:3]
    path.write_bytes(path.read_bytes()[:-5])
    assert appended_urls(path, format, offset) == [URLS[1]]
    assert appended_urls(tmp_path / "gone", format, offset) == []


def test_a_missing_page_or_a_privacy_policy_is_no_notice():
    titles = ("Down for maintenance", "Just a moment...", "Page not found", "Privacy policy")
    assert [is_notice(f"<title>{title}</title>") for title in titles] == [True, True, False, False]
