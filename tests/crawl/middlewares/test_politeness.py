from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import psutil
import pytest

from tests.mockserver import Reply
from tests.mockserver.pages import in_turn, list_page, plain_page
from tests.mockserver.tls import self_signed
from topkcrawl.network.retry_after import seconds_to_wait

NOON = "Mon, 01 Jan 2001 12:00:00 GMT"


def test_robots_txt_is_obeyed_under_an_honest_name_with_no_port_open(site, crawl):
    listening = []

    def note_ports():
        for child in psutil.Process().children(recursive=True):
            listening.extend(c for c in child.net_connections() if c.status == psutil.CONN_LISTEN)
        return plain_page()

    robots = "User-agent: topkcrawl\nDisallow: /private\nCrawl-delay: 0.5\n"
    site.pages = {
        "/robots.txt": Reply(robots, "text/plain"),
        "/": plain_page("/private", "/open"),
        "/open": note_ports,
    }
    result = crawl(site.url(), TOPK_MAX_RETRY_AFTER=0)  # which is no limit on Crawl-delay

    assert site.paths == ["/", "/open"]
    assert result.counts("skipped")["robots_txt"] == 1
    assert site.requests[2].at - site.requests[0].at >= 0.9
    assert all(seen.headers["User-Agent"].startswith("topkcrawl/") for seen in site.requests)
    assert listening == []


def test_retry_after_holds_back_the_whole_host(site, crawl):
    # By our clock, this site's is years behind.
    dates = {"Date": NOON, "Retry-After": NOON.replace(":00 GMT", ":01 GMT")}
    busy = Reply(status=429, headers=dates)
    site.pages = {"/": plain_page("/a", "/b"), "/a": in_turn(busy, list_page())}
    result = crawl(site.url(), sources=True, DOWNLOAD_DELAY=0.4)

    refused, *later = site.requests[2:]
    assert sorted(seen.path for seen in later) == ["/a", "/b"]
    assert all(seen.at - refused.at >= 1 for seen in later)
    assert len(result.records) == 1


def test_a_host_that_asks_for_too_long_a_wait_is_left_alone(site, crawl):
    site.pages = {"/": Reply(status=503, headers={"Retry-After": "3600"})}
    assert "TOPK_MAX_RETRY_AFTER" in crawl(site.url()).error
    assert site.paths == ["/"]


def test_retry_after_may_be_a_date_or_nonsense():
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=60), usegmt=True)
    assert seconds_to_wait(soon) == pytest.approx(60, abs=10)
    assert seconds_to_wait(soon, "today") == pytest.approx(60, abs=10)
    assert seconds_to_wait("Mon Jan  1 12:00:30 2001", NOON) == 30
    assert seconds_to_wait(NOON, soon) == 0
    assert seconds_to_wait("1.5", NOON) == 1.5
    assert [seconds_to_wait(text) for text in ("", "-5", "soon", "inf")] == [0] * 4


def test_a_certificate_that_nobody_vouches_for_or_for_another_name_is_refused(
    new_site, crawl, tmp_path
):
    unknown = new_site(tls=self_signed(tmp_path / "unknown.pem", "127.0.0.1"))
    misnamed = new_site(tls=self_signed(tmp_path / "misnamed.pem", "127.0.0.2"))
    sound = new_site(tls=self_signed(tmp_path / "sound.pem", "127.0.0.1"))
    sound.pages["/"] = plain_page()
    trusted = tmp_path / "trusted.pem"
    trusted.write_text("".join((tmp_path / f"{n}.pem").read_text() for n in ("misnamed", "sound")))

    starts = ",".join(site.url() for site in (unknown, misnamed, sound))
    result = crawl(starts, env={"SSL_CERT_FILE": str(trusted)})

    assert result.counts("skipped") == {"bad_certificate": 2, "no_list_title": 1}
    assert f"{misnamed.url()}: its TLS certificate could not be verified" in result.stderr
    assert unknown.requests == misnamed.requests == []
