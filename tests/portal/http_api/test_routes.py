import json
from pathlib import Path

import pytest

from tests.mockserver.paged import series
from tests.mockserver.pages import CITIES, HERBS, TOOLS, list_page, redirect, shed_page
from tests.portal.http_api.conftest import KETTLES


def names(record):
    return [item["name"] for item in record["items"]]


def test_a_token_is_kept_hashed_and_works_until_it_is_revoked(api):
    token = api.command("token", "add", "brief").split()[-1]
    listed = api.command("token", "list", "--json")
    assert [json.loads(line)["name"] for line in listed.splitlines()] == ["brief", "tests"]
    files = Path(api.environment["TOPK_DATA_DIR"]).glob("topk.sqlite3*")
    assert token.encode() not in b"".join(map(Path.read_bytes, files)) + listed.encode()
    assert api.send("GET", "lists", token).status_code == 200
    api.command("token", "revoke", "brief")
    refused = api.send("POST", "extract", token, json={"html": ""})
    assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_html_gives_its_lists(api):
    html = list_page(extra="<!-- a & b -->" * 250_000)  # more than the portal takes in a form
    form = {"Content-Type": "application/x-www-form-urlencoded"}  # as curl calls it
    body = json.dumps({"html": html, "url": "https://a.test/cities"})
    answer = api.send("POST", "extract", data=body, headers=form).json()
    assert [(names(each), each["url"]) for each in answer["lists"]] == [
        (CITIES, "https://a.test/cities")
    ]
    assert (answer["reason"], answer["guesses"]) == (None, [])


def test_a_doubtful_page_gives_guesses_to_pick_from(api):
    answer = api.post("extract", html=shed_page()).json()
    guesses = list(map(names, answer["guesses"]))
    assert (answer["lists"], answer["reason"]) == ([], "no_list_title")
    picked = api.post("extract", html=shed_page(), pick=guesses.index(TOOLS) + 1).json()
    named = api.post("extract", html=shed_page(), like=HERBS[:2]).json()
    assert (names(picked["lists"][0]), names(named["lists"][0])) == (TOOLS, HERBS)


def test_a_url_gives_the_whole_list_without_the_operators_login(api, allowed):
    allowed.pages = series(["/cities", "/cities?page=2"])
    [found] = api.post("extract", url=allowed.url("/cities")).json()["lists"]
    assert (len(found["items"]), found["complete"]) == (12, True)
    assert not any("Cookie" in seen.headers for seen in allowed.requests)


def test_no_address_of_a_callers_passes_the_guard(api, allowed, private):
    allowed.pages = {"/": redirect(private.url())}
    answers = [
        api.post("extract", url=private.url()),
        api.post("extract", url=allowed.url()),
        api.post("watches", url=private.url("localhost")),
        api.post("watches", url=allowed.url(), to=private.url()),
    ]
    for answer in answers:
        assert answer.status_code == 422 and "not a public address" in answer.json()["error"]
    assert private.touched == [] and api.get("watches").json() == {"watches": []}


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("extract", "{}", 422, "url, or its html"),
        ("extract", "[]", 422, "body: "),
        ("extract", '{"html": "", "like": [" "]}', 422, "name"),
        ("extract", "url=a", 400, "not JSON"),
        ("extract", '{"ulr": "a"}', 422, "ulr: "),
        ("extract", '{"url": "not an address"}', 422, "no http or https address"),
        ("extract", '{"html": "", "like": ["a"], "pick": 1}', 422, "either like or pick"),
        ("watches", '{"url": "https://a.test", "every": "5s"}', 422, "shortest interval"),
        ("watches", '{"url": "https://a.test", "top": 3}', 422, "need `to`"),
        ("search", "{}", 405, "takes no POST"),
        ("nothing", "{}", 404, "no such route"),
    ],
)
def test_a_mistake_gets_a_message(api, path, body, status, words):
    answer = api.send("POST", path, data=body)
    assert answer.status_code == status and words in answer.json()["error"]


def test_a_get_for_a_post_is_not_told_of_forms(api):
    assert "takes no GET" in api.get("extract").json()["error"]


def test_the_store_answers_as_the_commands_do(api):
    def printed(*arguments):
        return list(map(json.loads, api.command(*arguments, "--json").splitlines()))

    assert api.get("search", q="kettles").json()["lists"] == printed("search", "kettles") != []
    assert [api.get("consensus", q="kettles").json()] == printed("search", "kettles", "--consensus")
    assert [api.get("item", name=KETTLES[0]).json()] == printed("item", KETTLES[0])
    assert api.get("changes").json()["changes"] == printed("changes") != []
    assert api.get("changes", url="https://b.test/").json()["changes"] == []
    assert len(api.get("search", q="kettles", site="b.test").json()["lists"]) == 1
    assert api.get("item", name="Nobody").status_code == 404
    assert api.get("changes", since="soon").status_code == 422


def test_lists_are_paged(api):
    first = api.get("lists", limit=1).json()
    last = api.get("lists", limit=1, offset=first["next_offset"]).json()
    urls = sorted(each["url"] for each in first["lists"] + last["lists"])
    assert (urls, last["next_offset"]) == (["https://a.test/", "https://b.test/"], None)


def test_a_watch_is_saved_replaced_and_removed(api, allowed):
    first = api.post("watches", url=allowed.url(), to=allowed.url("/hook"), top=3).json()
    again = api.post("watches", url=allowed.url(), to=allowed.url("/new"), top=5, every="6h").json()
    assert first["secret"] and (again["name"], again["secret"]) == (first["name"], first["secret"])
    [saved] = api.get("watches").json()["watches"]
    assert (saved["every"], saved["alert"]["filters"]["top"]) == ("6h", 5) and "secret" not in saved
    [schedule] = map(json.loads, api.command("schedule", "list", "--json").splitlines())
    assert schedule["settings"] == {"PUBLIC_ADDRESSES_ONLY": "1", "TOPK_COOKIES": ""}
    removals = [api.send("DELETE", f"watches/{saved['name']}").status_code for _ in range(2)]
    assert removals == [204, 404] and api.command("alert", "list", "--json") == ""
