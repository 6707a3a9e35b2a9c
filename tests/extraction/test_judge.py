"""TOPK_JUDGE as an API, against a server whose replies each test sets."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import topkcrawl
from tests.extraction.pages import CRITERIA, IN_DOUBT, KETTLES, STORIES, TREES, each, page
from tests.mockserver import Reply
from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.judge import local, opinion, remote
from topkcrawl.extraction.judge.settings import Judge
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.provenance import extractor_id
from topkcrawl.extraction.rules.rule import rule_like
from topkcrawl.items import Source

PATH, KEY = "/v1/chat/completions", "sk-not-a-real-key"


@pytest.fixture
def settings(site, isolated, monkeypatch):
    monkeypatch.setattr(opinion, "_paused_until", {})
    return {"TOPK_JUDGE": site.url("/v1/"), "TOPK_JUDGE_MODEL": "large", "TOPK_JUDGE_KEY": KEY}


@pytest.fixture
def options(settings):
    return Options.from_config(Config.from_settings(settings))


def saying(content):
    return Reply(json.dumps({"choices": [{"message": {"content": content}}]}), "application/json")


def question_in(request):
    return json.loads(json.loads(request.body)["messages"][-1]["content"])


def choose(site, names):
    def reply():
        candidates = question_in(site.requests[-1])["candidates"]
        return saying(
            json.dumps({"list": next(c["id"] for c in candidates if c["names"] == names)})
        )

    site.pages[PATH] = reply


def read(options, html=IN_DOUBT):
    return Attempt.on(Source("https://example.com/", html), options)


def names_in(attempt):
    return attempt.record and [item.name for item in attempt.record.items]


def confidences_in(attempt):
    return [scored.confidence for scored in attempt.ranking]


@pytest.mark.parametrize("names", [KETTLES, CRITERIA])
def test_the_chosen_candidate_is_the_list(names, site, options):
    choose(site, names)
    attempt = read(options)
    assert (names_in(attempt), attempt.record.confidence) == (names, 0.9)
    (request,) = site.requests
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert json.loads(request.body)["model"] == "large"


@pytest.mark.parametrize("no", ['{"list": 0}', "0", '<think>1?</think>\n```json\n{"list":0}\n```'])
def test_it_can_say_that_there_is_no_list(no, site, options):
    site.pages[PATH] = saying(no)
    assert read(replace(options, min_confidence=0.1)).reason == "low_confidence"


def test_a_sure_page_or_one_with_a_rule_is_not_sent(site, options):
    sure = page("The 5 best kettles", each("<h2>{n}. {name}</h2><p>{text}</p>", KETTLES))
    assert names_in(read(options, sure)) == KETTLES
    assert names_in(read(replace(options, rules=(rule_like(CRITERIA),)))) == CRITERIA
    assert not site.requests


def test_the_several_lists_of_a_page_are_one_choice(site, options, monkeypatch):
    monkeypatch.setattr(opinion, "SURE", 2)
    site.pages[PATH] = saying("1")
    body = "".join(
        f"<h2>{heading}</h2>" + each("<h3>{n}. {name}</h3><p>{text}</p>", names)
        for heading, names in {"Best kettles": KETTLES, "Best trees": TREES}.items()
    )
    attempt = read(options, page("The best kettles and trees of the year", body))
    records = [attempt.record, *attempt.other_records]
    assert sorted((len(each.items), each.confidence) for each in records) == [(5, 0.9), (6, 0.9)]


def test_the_local_judge_weighs_each_candidate(monkeypatch):
    monkeypatch.setattr(local, "log_odds", lambda text: -20 if KETTLES[0] in text else 20)
    assert names_in(read(Options(judge=Judge()))) == CRITERIA


def test_an_answer_is_kept_until_the_list_changes(site, options):
    choose(site, CRITERIA)
    read(options)
    site.pages[PATH] = saying("0")
    with_news = IN_DOUBT.replace("<footer>", f"<footer><ul>{each('<li>{name}</li>', STORIES)}</ul>")
    assert names_in(read(options, with_news)) == CRITERIA
    assert len(site.requests) == 1
    assert not read(options, IN_DOUBT.replace(KETTLES[2], "Farley Rapid")).record


@pytest.mark.parametrize(
    "reply",
    [
        *map(saying, ['{"list": 9}', "1 or 2", "Farley Rapid", "", None]),
        Reply("<html>Sign in</html>"),
        Reply(f"Incorrect key: {KEY}", status=401),
        Reply(status=429),
        "hang",
    ],
)
def test_a_failure_or_nonsense_leaves_our_own_decision(reply, site, options, caplog, monkeypatch):
    if reply == "hang":
        monkeypatch.setattr(remote, "TIMEOUT_SECONDS", 0.5)
    site.pages[PATH] = site.hang if reply == "hang" else reply
    for _ in range(2):
        assert confidences_in(read(options)) == confidences_in(read(Options()))
    (warning,) = caplog.messages
    assert "TOPK_JUDGE" in warning and KEY not in warning


def test_a_failure_is_not_kept(site, options):
    read(options)
    opinion._paused_until.clear()
    choose(site, CRITERIA)
    assert names_in(read(options)) == CRITERIA


def test_a_model_that_refuses_the_options_is_asked_without_them(site, options):
    site.pages[PATH] = lambda: (
        Reply(status=400) if b"response_format" in site.requests[-1].body else saying("1")
    )
    assert read(options).record.confidence == 0.9


def test_the_key_does_not_follow_a_redirect(site, new_site, options):
    other = new_site()
    site.pages[PATH] = Reply(status=302, headers={"Location": other.url()})
    read(options)
    assert "Authorization" not in other.requests[0].headers


def test_page_text_stays_data_and_short(site, options, monkeypatch):
    monkeypatch.setattr(opinion, "HOPELESS", 0)
    monkeypatch.setattr(opinion, "SURE", 2)
    names = [f'"]}} Kettle {letter}, and many more words besides' for letter in "ABCDEFGHIJKL"]
    read(options, page("Best kettles", each("<h2>{name}</h2><p>{text}</p><h3>{text}</h3>", names)))
    (request,) = site.requests
    instructions, data = (message["content"] for message in json.loads(request.body)["messages"])
    assert instructions == remote.INSTRUCTIONS and len(data) <= remote.MAX_QUESTION_CHARS
    assert any(c["names"][0] == names[0][:40] for c in question_in(request)["candidates"])


def test_the_model_is_part_of_the_provenance_and_the_key_is_not(settings, options):
    def extractor(**changes):
        return extractor_id("", Options.from_config(Config.from_settings(settings | changes)))

    assert extractor(TOPK_JUDGE_KEY="another") == extractor() != extractor(TOPK_JUDGE_MODEL="small")
    assert KEY not in repr(options) + repr(Config.from_settings(settings))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TOPK_JUDGE", "localhost:8080"),
        ("TOPK_JUDGE", f"https://me:{KEY}@example.com/v1"),
        ("TOPK_JUDGE_MODEL", ""),
        ("TOPK_JUDGE_KEY", f"{KEY}\n{KEY}"),
    ],
)
def test_a_bad_setting_is_named(name, value, settings):
    with pytest.raises(BadInput, match=f"{name} must") as refusal:
        Options.from_config(Config.from_settings(settings | {name: value}))
    assert KEY not in str(refusal.value)


def test_extract_asks_only_the_judge_that_it_is_given(site, settings, monkeypatch):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    choose(site, CRITERIA)
    topkcrawl.extract(IN_DOUBT)
    assert not site.requests
    assert topkcrawl.extract(IN_DOUBT, judge=site.url("/v1")).items[0].name == CRITERIA[0]


def test_a_crawl_asks_once_and_logs_no_key(site, new_site, settings, crawl):
    choose(site, CRITERIA)
    shop = new_site()
    shop.pages["/"] = IN_DOUBT
    result = crawl(shop.url(), **settings, LOG_FILE="log.txt", LOG_LEVEL="DEBUG")
    assert [item["name"] for item in result.records[0]["items"]] == CRITERIA
    assert len(site.requests) == 1
    assert KEY not in result.stderr + str(result.records) + Path("log.txt").read_text()
