import random
import re
import time
from itertools import pairwise

import pytest

from tests.crawl.archives.warcs import packed, response, urls, urls_in
from tests.mockserver import Reply
from tests.mockserver.pages import in_turn
from tests.mockserver.tls import self_signed
from topkcrawl.crawl.archives import backoff, hosts
from topkcrawl.crawl.archives.hosts import local_backoff
from topkcrawl.crawl.archives.streams import opened

BODY = b"WARC/" + random.Random(0).randbytes(4995)
OTHER = BODY[:100] + BODY[:99:-1]


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(hosts, "FIRST_PAUSE", 0.01)
    monkeypatch.setattr(backoff, "LONGEST_PAUSE", 0.02)
    monkeypatch.setattr(hosts, "PATIENCE", 20)


def cut(body, after, **headers):
    return Reply(body[:after], headers={"Content-Length": len(body), **headers})


def part(body, start, end=None, **headers):
    where = f"bytes {start}-{(end or len(body)) - 1}/{len(body)}"
    return Reply(body[start:end], status=206, headers={"Content-Range": where, **headers})


def chunks(body):
    """They lack the empty one that ends a body."""
    headers = {"Content-Length": None, "Transfer-Encoding": "chunked"}
    return Reply(b"%X\r\n%s\r\n" % (len(body), body), headers=headers)


def download(site, *replies, shared=None):
    site.pages["/a"] = in_turn(*replies)
    with opened(site.url("/a"), shared) as stream:
        return stream.read()


def sent(site, header):
    return [seen.headers.get(header) for seen in site.requests]


def test_a_download_that_keeps_breaking_gives_each_list_once(extract, site):
    body = packed(*map(response, urls("café", 6)))

    def serve():
        start = int(re.sub(r"\D", "", site.requests[-1].headers.get("Range", "0")))
        if len(site.requests) % 3 == 0:
            return Reply("Slow down", status=503 if len(site.requests) % 2 else 403)
        reply = part(body, start) if start else Reply(body)
        return Reply(
            reply.body[:400],
            status=reply.status,
            headers=reply.headers | {"Content-Length": len(reply.body), "ETag": '"1"'},
        )

    site.pages["/a.warc.gz"] = serve
    result = extract(site.url("/a.warc.gz"))
    assert ([record["url"] for record in result.printed], result.status) == (urls("café", 6), 0)
    assert set(sent(site, "Range")[1:]) == {f"bytes={at}-" for at in range(400, len(body), 400)}
    assert set(sent(site, "If-Range")[1:]) == {'"1"'}


@pytest.mark.parametrize(
    "replies",
    [
        [cut(BODY, 2000), cut(BODY, 1000), cut(BODY, 3000), Reply(BODY)],
        [cut(BODY, 2000), part(BODY, 2000, 3000), part(BODY, 3000)],
        [cut(BODY, 0), Reply(BODY)],
        [chunks(BODY[:2000]), part(BODY, 2000)],
        [chunks(BODY), Reply(status=416, headers={"Content-Range": "bytes */5000"})],
        [cut(BODY, 2000, ETag='"a"'), Reply(BODY, headers={"ETag": '"b"'})],
        [Reply(status=403)] * 12 + [Reply(BODY, headers={"Content-Length": None})],
    ],
    ids=["no ranges", "short parts", "no byte", "chunks", "at the end", "new tag", "refusals"],
)
def test_the_bytes_are_the_same_however_they_came(site, replies):
    assert download(site, *replies) == BODY
    assert len(site.requests) == len(replies)


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (Reply(OTHER), "changed"),
        (Reply(BODY[:1000]), "changed"),
        (part(OTHER, 2000, ETag='W/"b"'), "changed"),
        (part(BODY + b"more", 2000), "changed"),
        (Reply(status=416, headers={"Content-Range": "bytes */2000"}), "changed"),
        (part(BODY, 1000), "another part"),
        (Reply(status=404), "not found"),
    ],
)
def test_two_versions_of_a_file_are_never_joined(site, second, cause):
    with pytest.raises(OSError, match=cause):
        download(site, cut(BODY, 2000, ETag='W/"a"'), second)
    assert sent(site, "If-Range") == [None, None]  # a weak tag is not allowed there


def test_retry_after_is_obeyed_unless_it_is_past_all_patience(site):
    busy = Reply(status=503, headers={"Retry-After": "0.3"})
    assert download(site, busy, Reply(BODY)) == BODY
    assert site.requests[1].at - site.requests[0].at >= 0.3
    with pytest.raises(OSError, match="HTTP 429, Retry-After: 86400"):
        download(site, Reply(status=429, headers={"Retry-After": 86400}))


def test_only_a_server_that_has_answered_is_waited_for(new_site, monkeypatch):
    monkeypatch.setattr(hosts, "PATIENCE", 0.1)
    known, unknown = new_site(), new_site()
    with local_backoff() as shared:
        download(known, Reply(BODY), shared=shared)
        for site in (known, unknown):
            site.close()
            with pytest.raises(OSError, match=r"^Connection refused$"):
                download(site, shared=shared)
        (state,) = shared.states.read().values()
    assert state.pauses > 1


def test_a_certificate_must_be_one_that_the_system_trusts(new_site, tmp_path, monkeypatch):
    site = new_site(tls=self_signed(tmp_path / "own.pem", "127.0.0.1"))
    with pytest.raises(OSError, match="certificate"):
        download(site, Reply(BODY))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "own.pem"))
    assert download(site, Reply(BODY)) == BODY


def listing(site, tmp_path, count):
    (tmp_path / "my.paths").write_text("\n".join(site.url(f"/{n}.warc.gz") for n in range(count)))
    return "my.paths"


def archive_at(path):
    return Reply(packed(response(urls(path[1:])[0])))


@pytest.mark.parametrize("status", [403, 503])
def test_the_workers_back_off_together_and_lose_nothing(
    extract, site, tmp_path, monkeypatch, status
):
    monkeypatch.setenv("TOPK_WORKERS", "6")
    monkeypatch.setattr(hosts, "FIRST_PAUSE", 0.1)
    monkeypatch.setattr(backoff, "LONGEST_PAUSE", 60)
    refused = []

    def throttle(path):
        if time.monotonic() - site.requests[0].at > 1:
            return archive_at(path)
        refused.append(path)
        return Reply(status=status)

    site.other_page = throttle
    result = extract(listing(site, tmp_path, 12), "-o", "out/")
    assert (result.status, len(set(urls_in(*tmp_path.glob("out/*.jsonl"))))) == (0, 12)
    # Each on its own would ask four times in that second.
    assert len(refused) <= 6 + 4 and len(set(refused)) <= 6
    assert f"Waiting for {site.root[7:]} (HTTP {status})" in result.stderr


def test_a_server_that_never_relents_is_left_alone_until_the_next_run(
    extract, site, tmp_path, monkeypatch
):
    monkeypatch.setattr(hosts, "PATIENCE", 0.1)
    monkeypatch.setattr(backoff, "MAX_GIVEN_UP", 3)
    site.other_page = lambda _: Reply(status=403)
    arguments = (listing(site, tmp_path, 20), "-o", "out/")
    result = extract(*arguments)
    assert (result.status, list(tmp_path.glob("out/*"))) == (1, [])
    assert "unreadable (HTTP 403)" in result.stderr
    assert result.stderr.count("archives not asked for, since") == 1
    assert "Not finished: 20 archives" in result.stderr
    assert len(set(site.paths)) < 8

    site.other_page = archive_at
    assert extract(*arguments).status == 0
    assert len(urls_in(*tmp_path.glob("out/*.jsonl"))) == 20


@pytest.mark.parametrize("workers", ["1", "2"])
def test_one_forbidden_archive_costs_no_other(extract, site, tmp_path, monkeypatch, workers):
    monkeypatch.setenv("TOPK_WORKERS", workers)
    monkeypatch.setattr(hosts, "PATIENCE", 0.2)
    site.pages["/0.warc.gz"], site.other_page = Reply(status=403), archive_at
    result = extract(listing(site, tmp_path, 4))
    assert (result.status, len(result.printed)) == (1, 3)
    assert "/0.warc.gz is unreadable (HTTP 403)" in result.stderr


def test_pauses_double(site, monkeypatch):
    monkeypatch.setattr(backoff, "LONGEST_PAUSE", 60)
    download(site, *[Reply(status=503)] * 5, Reply(BODY))
    gaps = [later.at - earlier.at for earlier, later in pairwise(site.requests)]
    assert all(gap >= 0.01 * 2**number for number, gap in enumerate(gaps))
