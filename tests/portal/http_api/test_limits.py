from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from http.client import HTTPConnection
from threading import Event

import pytest
import requests

from tests.helpers.waiting import wait_for
from tests.mockserver.pages import list_page
from tests.portal.helpers.running import Person
from tests.portal.http_api.conftest import served
from topkcrawl.portal.http_api.limits import MAX_BODY_BYTES, MAX_PAGES


def test_too_large_a_body_is_refused_before_it_is_sent(api):
    with closing(HTTPConnection(api.root.removeprefix("http://"), timeout=60)) as connection:
        connection.request("POST", "/api/v1/extract", headers={"Content-Length": "10000001"})
        assert connection.getresponse().status == 413
    chunks = (b" " * (MAX_BODY_BYTES // 10) for _ in range(11))
    answer = api.send("POST", "extract", data=chunks)
    assert answer.status_code == 413 and "10,000,000 bytes" in answer.json()["error"]


@pytest.mark.slow
def test_a_crowd_waits_or_is_refused_while_the_portal_answers(api, allowed):
    is_open = Event()
    allowed.pages = {"/": lambda: is_open.wait() and list_page()}
    with ThreadPoolExecutor(MAX_PAGES + 1) as crowd:
        calls = [crowd.submit(api.post, "extract", url=allowed.url()) for _ in range(MAX_PAGES + 1)]
        try:
            refused = next(as_completed(calls)).result()
            assert refused.status_code == 429 and int(refused.headers["Retry-After"]) > 0
            assert Person(api.root).get("/search?q=kettles").ok and api.get("lists").ok
        finally:
            is_open.set()
    statuses = Counter(call.result().status_code for call in calls)
    assert set(statuses) == {200, 429}, statuses


@pytest.mark.slow
def test_each_token_has_its_own_rate_and_each_page_its_time(tmp_path, allowed):
    allowed.pages = {"/": allowed.hang}
    with served(tmp_path, "--no-bots", TOPK_API_RATE="2", TOPK_POLL_TIME_CAP="1") as api:
        assert "longer than 1 s" in api.post("extract", url=allowed.url()).json()["error"]
        other = api.command("token", "add", "other").split()[-1]
        answers = [api.get("lists"), api.get("lists"), api.send("GET", "lists", other)]
    assert [answer.status_code for answer in answers] == [200, 429, 200]
    assert 0 < int(answers[1].headers["Retry-After"]) <= 60


@pytest.mark.slow
def test_the_portal_stops_while_a_page_hangs(tmp_path, allowed):
    allowed.pages = {"/": allowed.hang}
    with ThreadPoolExecutor() as callers:
        with served(tmp_path, "--no-bots") as api:
            call = callers.submit(api.post, "extract", url=allowed.url())
            wait_for(lambda: allowed.paths)
        assert call.result().status_code == requests.codes.unprocessable
