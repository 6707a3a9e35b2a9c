import errno
import gzip
import os
import sys

import pytest

from tests.crawl.archives.warcs import packed, response, urls, urls_in, write_warc
from tests.mockserver import Reply
from tests.mockserver.pages import in_turn, list_page
from topkcrawl.cli import main
from topkcrawl.crawl.archives import hosts, streams
from topkcrawl.crawl.archives.shards import Shard
from topkcrawl.crawl.start.arguments import Arguments
from topkcrawl.errors import BadInput


def printed(result):
    return [record["url"] for record in result.printed]


def shards(tmp_path):
    return sorted((tmp_path / "out").glob("*.jsonl"))


def test_archives_are_found_by_name_content_folder_glob_and_listing(extract, tmp_path):
    for name in ("a.WARC", "b.open", "in/deep/c.warc.gz", "d1.warc.gz", "e.warc"):
        write_warc(tmp_path / name, urls(name[:1]))
    (tmp_path / "in" / "page.html").write_text(list_page())
    (tmp_path / "my.paths").write_text("\ufeff# mine\r\n\r\ne.warc \r\na.WARC\r\n")

    result = extract("a.WARC", "b.open", "in", "d*.gz", "my.paths")

    page = (tmp_path / "in" / "page.html").as_uri()
    assert printed(result) == [page, *(urls(name)[0] for name in "abide")]
    assert result.status == 0
    assert f"[5/5] {tmp_path / 'e.warc'}: 1 page, 1 list\n5 pages, 5 lists\n" in result.stderr


def test_each_archive_gets_a_shard_and_a_rerun_reads_only_new_ones(extract, tmp_path):
    first = write_warc(tmp_path / "in/x/a.warc.gz", urls("x", 2))
    write_warc(tmp_path / "in/y/a.warc.gz", urls("y"))
    (tmp_path / "in/none.warc").write_bytes(response(urls("n")[0], "<p>No list"))
    (tmp_path / "in/README.txt").write_text("Passed over")
    assert extract("in", "-o", "out/").status == 0
    assert sorted(map(urls_in, shards(tmp_path))) == [[], urls("x", 2), urls("y")]
    assert extract(tmp_path / "in", "-o", "out").stderr == "Already in out: 3 of 3 archives\n"

    os.utime(Shard(tmp_path / "out", str(first)).path, (0, 0))
    write_warc(first, urls("x", 3))
    assert "Already in out: 2 of 3" in extract("in", "-o", "out").stderr
    assert sorted((tmp_path / "out").iterdir()) == shards(tmp_path)
    assert main(["export", "out", "-o", "all.jsonl"]) == 0
    assert sorted(urls_in(tmp_path / "all.jsonl")) == urls("x", 3) + urls("y")


def test_a_rerun_with_other_settings_or_rules_replaces_the_shards(extract, tmp_path):
    write_warc(tmp_path / "a.warc", (both := urls("a", 2)))

    def rerun(*options):
        said = extract("a.warc", "-o", "out/", *options).stderr
        (shard,) = (tmp_path / "out").iterdir()
        return urls_in(shard), "Already in" in said, "other settings" in said

    assert rerun("-sDOWNLOAD_MAXSIZE=100") == ([], False, False)
    assert rerun() == (both, False, True)
    for ruled_out, left in (both, both[::-1]):
        (tmp_path / "rules.toml").write_text(f'[[rule]]\nurl = "{ruled_out}"\nno_list = true')
        assert rerun("-sTOPK_RULES=rules.toml") == ([left], False, True)
    assert rerun("-sTOPK_RULES=rules.toml") == ([both[0]], True, False)


def test_a_cut_archive_says_what_it_lost_and_is_read_again(extract, tmp_path):
    cut = write_warc(tmp_path / "a.warc.gz", urls("a", 3))
    cut.write_bytes(cut.read_bytes()[:-100])
    write_warc(tmp_path / "b.warc.gz", urls("b"))
    result = extract(".", "-o", "out/")
    assert result.status == 1
    assert "a.warc.gz is cut off after record 2; it gave 2 pages, 2 lists" in result.stderr
    assert urls_in(*shards(tmp_path)) == urls("b")
    assert urls_in(*tmp_path.glob("out/*.partial")) == urls("a", 2)

    assert extract(".", "-o", "out/").status == 1
    write_warc(cut, urls("a", 3))
    assert extract(".", "-o", "out/").status == 0
    assert urls_in(*sorted(tmp_path.glob("out/*"))) == urls("a", 3) + urls("b")


def test_a_listing_over_http_is_streamed_through_the_servers_faults(
    extract, site, tmp_path, monkeypatch
):
    monkeypatch.setattr(hosts, "FIRST_PAUSE", 0.01)
    bodies = {f"crawl-data/C/{n}/a.warc.gz": packed(*map(response, urls(n, 2))) for n in "abcd"}
    _, busy, broken, gone = (f"/{name}" for name in bodies)
    whole = {f"/{name}": Reply(body) for name, body in bodies.items()}
    listing = "/crawl-data/C/warc.paths.gz"
    whole[listing] = Reply(gzip.compress("\n".join(bodies).encode()))
    body = whole[broken].body
    site.pages = whole | {
        busy: in_turn(Reply(status=503), whole[busy]),
        broken: in_turn(Reply(body[:99], headers={"Content-Length": len(body)}), Reply(status=410)),
        listing: in_turn(Reply(status=403), whole[listing]),
        gone: Reply(status=404),
    }
    arguments = (site.url(listing), "-o", "out/")

    result = extract(*arguments)
    assert result.status == 1
    assert f"{site.url(broken)} is unreadable" in result.stderr
    assert f"{site.url(gone)} is unreadable (not found)" in result.stderr
    assert sorted(urls_in(*shards(tmp_path))) == urls("a", 2) + urls("b", 2)

    site.pages, site.requests = whole, []
    assert extract(*arguments).status == 0
    assert sorted(site.paths[1:]) == [broken, gone]
    assert len(set(urls_in(*shards(tmp_path)))) == 8


@pytest.mark.parametrize("entry", ["memory://bucket/crawl", "memory://bucket/*/?.warc.gz"])
def test_any_file_system_takes_a_folder_or_a_glob(extract, entry):
    files = streams.filesystem(entry)
    files.pipe({f"/bucket/crawl/{n}.warc.gz": packed(response(urls(n)[0])) for n in "ba"})
    files.pipe("/bucket/crawl/index.txt", b"")
    assert printed(extract(entry)) == urls("a") + urls("b")


def test_a_full_disk_ends_the_run_and_leaves_no_shard(extract, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_warc(tmp_path / "a.warc", urls("a"))
    monkeypatch.setattr(os, "fsync", full)
    result = extract("a.warc", "-o", "out/")
    assert result.status == 1
    assert result.stderr.endswith(".jsonl: No space left on device\n")
    assert list(tmp_path.glob("out/*")) == []


def test_the_store_gets_new_lists_and_those_of_finished_shards(extract, store, tmp_path):
    from topkcrawl.store.models import Address

    write_warc(tmp_path / "a.warc", urls("a"))
    extract(".", "-o", "out/")
    write_warc(tmp_path / "b.warc", urls("b"))
    assert extract(".", "-o", "out/", "-s", f"TOPK_DATABASE_URL={store}").status == 0
    stored = {(each.url, each.confirmed_at.year) for each in Address.objects.all()}
    assert stored == {(url, 2024) for url in urls("a") + urls("b")}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.warc page.html -o out/", "name a file for the lists in page.html"),
        ("a.warc -o out", "write out/ for a folder"),
        ("a.warc -o a.warc/", "a.warc is not a folder"),
        ("a.warc -o memory://out/", "a path on this machine"),
        ("a.warc --render", "does not apply"),
        ("page.html --scheduler tcp://127.0.0.1:1", "page.html is none"),
        ("a.warc --scheduler http://127.0.0.1:1", "takes tcp://HOST:PORT"),
        ("b.warc.gz", "no such file"),
        ("none/*.warc", "no such file"),
        ("nowhere://bucket/a.warc", "Protocol not known"),
        ("memory://empty/*", "holds no .warc"),
        ("warc.paths", "give the listing's own URL"),
    ],
)
def test_bad_input_gets_one_line(extract, tmp_path, arguments, message):
    write_warc(tmp_path / "a.warc", urls("a"))
    (tmp_path / "page.html").write_text(list_page())
    (tmp_path / "warc.paths").write_text("crawl-data/C/a.warc.gz")
    result = extract(*arguments.split())
    assert (result.status, result.stdout) == (2, "")
    assert message in result.error


def test_an_archive_is_never_taken_for_one_page(extract, tmp_path):
    with pytest.raises(BadInput, match="read it with topkcrawl extract"):
        Arguments.parse(start=str(write_warc(tmp_path / "a.warc.gz", urls("a"))))
    assert "not a page" in extract(write_warc(tmp_path / "a.html", urls("a"))).stderr


def test_the_missing_extra_is_named_and_pages_do_without_it(extract, tmp_path, monkeypatch):
    write_warc(tmp_path / "a.warc", urls("a"))
    (tmp_path / "page.html").write_text(list_page())
    monkeypatch.setitem(sys.modules, "fastwarc", None)
    assert '"cluster" extra' in extract("a.warc").error
    assert len(extract("page.html").printed) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_under_one_output_file_is_named(extract, tmp_path):
    write_warc(tmp_path / "a.warc", urls("a"))
    (tmp_path / "out.jsonl").symlink_to("/dev/full")
    result = extract("a.warc", "-o", "out.jsonl", "-s", "TOPK_DATA_DIR=data")
    assert result.status == 1
    assert result.stderr.endswith("could not write out.jsonl: No space left on device\n")
    assert len(list(tmp_path.glob("data/spool/outputs/out.jsonl.*.spool"))) == 1
