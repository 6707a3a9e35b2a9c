"""`topkcrawl mcp`, through the SDK's own client."""

import json
import os
import sys

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import topkcrawl
from tests.helpers.records import record
from tests.mockserver.pages import TOOLS, list_page, redirect, shed_page
from tests.mockserver.tripwire import ALLOWED

KETTLES = ["Fenwick Steel", "Dunmore Glass", "Elsby Mini"]


class Assistant:
    def __init__(self, loop, client):
        self.loop, self.client = loop, client

    def call(self, tool, **arguments):
        return self.loop.call(self.client.call_tool, tool, arguments)

    def data(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result
        assert json.loads(result.content[0].text) == result.structured_content
        assert "untrusted" in result.structured_content["notice"]
        return result.structured_content["data"]


@pytest.fixture(scope="module")
def assistant(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mcp")
    about = {"title": "The 3 Best Kettles", "concept": "Kettles", "k": 3}
    versions = [("a", 1, KETTLES), ("a", 2, KETTLES[::-1]), ("b", 1, KETTLES[::-1])]
    with topkcrawl.open_store(folder / "topk.sqlite3") as store:
        store.add(record(n, url=f"https://{s}.test/", day=day, **about) for s, day, n in versions)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TOPK_")} | {
        "TOPK_DATA_DIR": str(folder),
        "TOPK_SEARCH_MODEL": "none",
        "TOPK_RENDER": "never",
        "TOPK_ALLOWED_NETWORKS": ALLOWED,
    }
    command = {"command": sys.executable, "args": ["-m", "topkcrawl", "mcp"], "env": environment}
    client = Client(StdioServerParameters(**command))
    with start_blocking_portal() as loop, loop.wrap_async_context_manager(client):
        yield Assistant(loop, client)


def names(part):
    return [item["name"] for item in part["items"]]


def test_the_tools_are_few_and_only_read(assistant):
    tools = assistant.loop.call(assistant.client.list_tools).tools
    assert [tool.name for tool in tools] == ["extract", "search", "consensus", "item", "changes"]
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
    assert {"url", "html", "pick"} <= set(tools[0].input_schema["properties"])


def test_a_long_list_comes_in_parts_from_one_fetch(assistant, allowed):
    towns = [f"{a}{b}ton" for a in "Ash Bram Col Dun Eas Far".split() for b in "abcdefghij"]
    allowed.pages = {"/": list_page(towns, "The 60 Best Towns in England")}
    first = assistant.data("extract", url=allowed.url())
    last = assistant.data("extract", url=allowed.url(), offset=first["next_offset"])
    assert names(first["lists"][0]) + names(last["lists"][0]) == towns
    assert (first["lists"][0]["count"], "next_offset" in last, allowed.paths) == (60, False, ["/"])


def test_in_doubt_the_assistant_picks_a_guess(assistant):
    doubt = assistant.data("extract", html=shed_page())
    [number] = [guess["pick"] for guess in doubt["guesses"] if guess["first"] == TOOLS]
    assert doubt["reason"] == "no_list_title"
    assert names(assistant.data("extract", html=shed_page(), pick=number)["lists"][0]) == TOOLS


def test_private_addresses_are_refused(assistant, allowed, private):
    allowed.pages = {"/": redirect(private.url())}
    for url in (private.url(), allowed.url()):
        result = assistant.call("extract", url=url)
        assert result.is_error and "not a public address" in result.content[0].text
    assert private.touched == []


def test_the_store_is_searched(assistant):
    assert (
        list(map(names, assistant.data("search", query="kettles")["lists"])) == [KETTLES[::-1]] * 2
    )
    assert names(assistant.data("consensus", query="kettles")) == KETTLES[::-1]
    assert [place["rank"] for place in assistant.data("item", name=KETTLES[0])["lists"]] == [3, 3]
    assert {change["kind"] for change in assistant.data("changes")["changes"]} == {"moved"}
    assert "no stored list" in assistant.data("search", query="volcanoes")["reason"]
    assert "such as 7d" in assistant.call("changes", since="soon").content[0].text
