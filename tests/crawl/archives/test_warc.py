import gzip
import tracemalloc
import zlib
from importlib import import_module
from itertools import accumulate
from random import Random
from sys import version_info

import brotli
import pytest

from tests.crawl.archives.warcs import DATE, HTML, packed, record, response, urls
from tests.mockserver.pages import CITIES, list_page, plain_page
from topkcrawl.crawl.archives.batch import BatchReader
from topkcrawl.crawl.archives.warc import Archive
from topkcrawl.extraction.options import Options

zstd = import_module("compression.zstd" if version_info >= (3, 14) else "backports.zstd")
URL = "https://example.com/best"
PAGE = list_page().encode()
CHUNKED = "Transfer-Encoding: chunked"
LIMIT = 100_000
COMPRESSORS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda body: zlib.compress(body, wbits=-15)),
    ("br", lambda body: brotli.compress(body, quality=1)),
    ("zstd", zstd.compress),
]


def chunked(body):
    parts = [body[at : at + 100] for at in range(0, len(body), 100)]
    return b"".join(b"%X;n=1\r\n%s\r\n" % (len(part), part) for part in [*parts, b""])


def encoded(name, body, *headers):
    return response(URL, body, [HTML, f"content-encoding: {name}", *headers])


@pytest.fixture
def batch(tmp_path):
    def batch(*records):
        (tmp_path / "a.warc.gz").write_bytes(packed(*records))
        return BatchReader(Options(), LIMIT).archive(str(tmp_path / "a.warc.gz"))

    return batch


WHOLE = {
    "as wget writes": response(f"<{URL}>", chunked(PAGE), [HTML, CHUNKED]),
    "as Common Crawl writes": response(
        URL, PAGE, [HTML, "X-Crawler-Content-Encoding: gzip", f"Content-Length: {len(PAGE)}"]
    ),
    "stale headers": encoded("gzip", PAGE, CHUNKED, "Content-Length: 300"),
    "chunks of gzip": encoded("GZIP", chunked(gzip.compress(PAGE)), CHUNKED),
    "the header's charset": response(
        URL,
        list_page(head="<meta charset=utf-8>").encode("mac-roman"),
        ["Content-Type: text/html; charset=macintosh"],
    ),
    "no headers": response(URL, PAGE, []),
    "early hints": response(URL, b"HTTP/2 200\n\n" + PAGE, [], "103 Early Hints"),
    "a finer date": response(URL, date="2024-02-20T22:10:55.123456789+01:00"),
    "a resource": record("resource", URL, PAGE, HTML),
} | {pack: encoded(name, pack(PAGE)) for name, pack in COMPRESSORS}


@pytest.mark.parametrize("capture", WHOLE.values(), ids=range(len(WHOLE)))
def test_a_page_gives_the_same_list_however_it_was_sent(batch, capture):
    others = [record(kind, URL, PAGE) for kind in ("warcinfo", "request", "metadata")]
    found = batch(*others, capture, record("resource", "metadata://wget/log", b"done"))
    (ranked,) = found.records
    assert (ranked["url"], ranked["fetched_at"]) == (URL, DATE)
    assert [item["name"] for item in ranked["items"]] == CITIES
    assert (found.skipped, found.damage) == ({}, None)


CUT = PAGE[: PAGE.rindex(b"bon</h2>")]  # five items, of which the last is "Lis"
SKIPPED = [
    ("truncated", response(URL, CUT, fields=["WARC-Truncated: length"])),
    ("truncated", response(URL, CUT, fields=["WARC-Segment-Number: 1"])),
    ("truncated", response(URL, CUT, [HTML, f"Content-Length: {len(PAGE)}"])),
    ("truncated", response(URL, chunked(PAGE)[:-60], [HTML, CHUNKED])),
    *[("truncated", encoded(name, pack(PAGE)[:-12])) for name, pack in COMPRESSORS],
    *[("too_large", encoded(name, pack(PAGE + b" " * LIMIT))) for name, pack in COMPRESSORS],
    ("too_large", response(URL, PAGE + b" " * LIMIT)),
    ("broken_encoding", encoded("gzip", b"\x1f\x8b nonsense")),
    ("http_404", response(URL, status="404 Not Found")),
    ("http_206", response(URL, status="206 Partial Content")),
    ("not_a_page", response(URL, b"\x89PNG", ["Content-Type: image/png"])),
    ("no_list_title", response(URL, plain_page())),
    ("revisit", record("revisit", URL, b"")),
    ("bad_record", record("response", URL, b"no status line")),
    ("bad_record", response(URL, date="yesterday")),
    ("bad_record", response("http://[oops/")),
]


@pytest.mark.parametrize(("reason", "capture"), SKIPPED, ids=[reason for reason, _ in SKIPPED])
def test_any_other_record_is_counted_and_the_next_is_read(batch, reason, capture):
    found = batch(capture, response(f"{URL}/next"))
    assert [ranked["url"] for ranked in found.records] == [f"{URL}/next"]
    assert (found.skipped, found.faults, found.damage) == ({reason: 1}, [], None)


def test_a_bomb_is_never_held_in_memory(batch, tmp_path):
    bomb = bytes(200 * LIMIT)
    batch(encoded("gzip", gzip.compress(bomb)), response(URL, bomb))
    tracemalloc.start()
    found = BatchReader(Options(), LIMIT).archive(str(tmp_path / "a.warc.gz"))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found.skipped == {"too_large": 2}
    assert peak < len(bomb) / 10


def test_a_page_that_raises_is_named(batch, monkeypatch):
    monkeypatch.setattr("topkcrawl.crawl.archives.batch.extract_lists", lambda *_: 1 / 0)
    found = batch(response(URL), response(URL))
    assert (found.skipped, found.damage) == ({"error": 2}, None)
    assert found.faults[0].startswith(f"could not read {URL}: ZeroDivisionError")


@pytest.mark.parametrize("pack", [bytes, packed])
def test_a_file_cut_anywhere_but_between_records_is_damaged(tmp_path, pack):
    records = [response(url, "<p>Hi") for url in urls("a", 2)]
    ends = list(accumulate(len(pack(each)) for each in records))
    content = b"".join(map(pack, records))
    for size in range(len(content) + 1):
        (tmp_path / "a").write_bytes(content[:size])
        captures = list(archive := Archive(str(tmp_path / "a"), LIMIT))
        assert (archive.damage is None) == (size in ends), size
        assert all(capture.block.endswith(b"<p>Hi") for capture in captures)
        if size - 1 not in ends:  # one byte of a gzip header cannot be told from corruption
            assert len(captures) >= sum(end <= size for end in ends), size


def test_a_flipped_bit_never_gives_an_altered_page(tmp_path):
    content, random = packed(*map(response, urls("a", 3))), Random(0)
    (tmp_path / "a").write_bytes(content)
    sound = list(Archive(str(tmp_path / "a"), LIMIT))
    for at in random.sample(range(len(content)), 300):
        altered = bytearray(content)
        altered[at] ^= 1 << random.randrange(8)
        (tmp_path / "a").write_bytes(altered)
        captures = list(archive := Archive(str(tmp_path / "a"), LIMIT))
        assert captures == (sound[: len(captures)] if archive.damage else sound), at
