"""The names that the releases' docs show. The store's tests cover JSON keys and routes."""

import dataclasses
import inspect
import json
import pkgutil
import re
from importlib.metadata import metadata
from importlib.resources import files

import pytest

import topkcrawl
from tests.helpers import ROOT
from tests.release import sites
from tests.release.pinned import (
    FIXTURES,
    QUICK,
    RELEASES,
    SECOND,
    assert_holds,
    json_lines,
    load,
)

FLAGS = [load(release, "names.json")["flags"] for release in RELEASES]
GUARD = "topkcrawl.crawl.guard.addon.Guard"
RECORDS = [json_lines((FIXTURES / r / "exports" / "lists.jsonl").read_bytes())[0] for r in RELEASES]
RECORD = RECORDS[0]
MEASURED = ("fetched_at", "confidence", "scores")

# The values that each must take, and one that it must refuse by name, if any.
SETTINGS = {
    "TOPK_RENDER": (["auto", "unsure", "always", "never"], "?"),
    "TOPK_BROWSER_PATH": (["chromium"], None),
    "TOPK_BROWSER_ARGS": (['["--lang=de"]'], "?"),
    "TOPK_RENDER_TABS": (["4"], "?"),
    "TOPK_RENDER_TIMEOUT": (["20"], "?"),
    "TOPK_RENDERS_PER_CONTEXT": (["50"], "?"),
    "TOPK_MIN_CONFIDENCE": (["0", "0.5", "1"], "?"),
    "TOPK_RANKER": (["learned", "plain"], "?"),
    "TOPK_KNOWLEDGE": (["knowledge.csv"], "absent.csv"),
    "TOPK_MODELS": ([files("topkcrawl.extraction.models")], "absent"),
    "TOPK_WORKERS": (["1"], "?"),
    "TOPK_MAX_LIST_PAGES": (["120"], "?"),
    "TOPK_MAX_RETRY_AFTER": (["0", "120"], "?"),
    "TOPK_ALLOWED_NETWORKS": (["10.1.0.0/16,fd00::/8"], "?"),
    "TOPK_POLL_MIN_INTERVAL": (["60"], "?"),
    "TOPK_POLL_MAX_INTERVAL": (["3600"], "?"),
    "TOPK_POLL_TIME_CAP": (["90"], "?"),
    "TOPK_DATABASE_URL": ([], "?"),  # the store's tests give it good ones
    "TOPK_REDIS_URL": (["unix:///absent/redis.sock"], "?"),
    "TOPK_REDIS_LEASE": (["30"], "?"),
    "TOPK_DATA_DIR": (["données"], None),
    "TOPK_GEOIP_PATH": (["geoip.mmdb"], None),
    "TOPK_TRUSTED_PROXIES": (["127.0.0.1,10.0.0.0/8"], "?"),
    "TOPK_ROAMING": (["0", "1"], "?"),
    "TOPK_AREA_RADIUS": (["30"], "?"),
    "TOPK_PUBLIC_URL": (["https://portal.test"], "?"),
    "TOPK_SMTP_URL": (
        [f"{kind}://a:b@mail.test:25" for kind in ("smtp", "smtp+tls", "smtps")],
        "?",
    ),
    "TOPK_MAIL_FROM": (["portal@mail.test"], None),
    "TOPK_PRINT": (["auto", "tables", "json", "none"], "?"),
    "TOPK_PARTIAL": (["0", "1"], "?"),
    "TOPK_OBEY_NOFOLLOW": (["0", "1"], "?"),
    "TOPK_ALERT_INTERVAL": (["30"], "?"),
    "TOPK_RULES": ([FIXTURES / SECOND / "data" / "rules.toml"], None),
    "TOPK_ALIASES": ([FIXTURES / SECOND / "data" / "aliases.toml"], None),
    "TOPK_SEARCH_MODEL": (["none"], None),
}
# Each public class or function, with the parameters that the docs show, in their order.
PARAMETERS = {
    "topkcrawl.fetch": "url min_confidence like partial settings",
    "topkcrawl.extract": "html url min_confidence like partial",
    "topkcrawl.open_store": "url",
    "topkcrawl.Store.add": "self lists",
    "topkcrawl.Store.lists": "self url",
    "topkcrawl.Store.search": "self query limit near",
    "topkcrawl.Store.consensus": "self query limit near",
    "topkcrawl.Store.item": "self name",
    "topkcrawl.Store.changes": "self url since item",
    "topkcrawl.Store.close": "self",
    "topkcrawl.RankedList.to_pandas": "self",
}
FIELDS = {
    "topkcrawl.SavedList": "stale stale_since match",
    "topkcrawl.items.PageItem": "source title candidates ranking",
    "topkcrawl.items.Source": "url html rendered fetched_at continuations",
    "topkcrawl.items.Title": "text k concept criterion time location language",
    "topkcrawl.items.Candidate": "names count origins",
    "topkcrawl.items.RankedCandidate": "candidate confidence p v",
}
IN_THE_DOCS = [
    "topkcrawl.settings",
    "topkcrawl.FetchError",
    "topkcrawl.StoreError",
    "topkcrawl.RankedList.from_dict",
    "topkcrawl.middleware.ListMiddleware",
    "topkcrawl.middleware.ListRecord",
    "topkcrawl.crawl.guard.addon.Guard",
    "topkcrawl.training.titles.cross_validate_headlines",
]


@pytest.mark.parametrize("name", sorted(set().union(*FLAGS)))
def test_a_command_keeps_its_flags(command, name):
    shown = command(*name.split(), "--help")
    assert shown.status == 0
    released = {flag for flags in FLAGS for flag in flags.get(name, "").split()}
    assert released <= set(re.findall(r"(?<![\w-])--?\w[\w-]*", shown.stdout))


@pytest.mark.parametrize("name", SETTINGS)
def test_a_setting_is_known(command, monkeypatch, tmp_path, name):
    good, bad = SETTINGS[name]
    (tmp_path / "page.html").write_text("<title>Contact</title>")
    (tmp_path / "knowledge.csv").write_text("concept,instance\ncafé,Vaishali\n", "utf-8")
    for value in good:
        result = command("extract", "page.html", "-s", f"{name}={value}")
        assert result.status == 0, result.stderr
    if bad:
        monkeypatch.setenv(name, bad)
        assert name in command("extract", "page.html").error


def test_an_unknown_setting_would_be_noticed(command, tmp_path):
    (tmp_path / "page.html").write_text("<title>Contact</title>")
    assert "TOPK_ABSENT" in command("extract", "page.html", "-s", "TOPK_ABSENT=1").error


def test_scrapy_crawl_takes_its_arguments(run, site):
    web = sites.Web(site, sites.first_day())
    arguments = [f"start={sites.GUIDE}", "depth=1", "allow=caf|lakes|more|teas", "deny=lakes"]
    options = [f"-a{argument}" for argument in arguments]
    result = run("scrapy", "crawl", "topk", *options, *QUICK, env=web.env, cwd=ROOT)
    assert result.status == 0, result.stderr
    assert set(web.statuses) == {sites.GUIDE, sites.CAFES, sites.MORE}
    (record,) = result.printed
    assert_is_the_released_record(record)


def test_public_addresses_only(run, site):
    settings = ["-s", "PUBLIC_ADDRESSES_ONLY=1", "-s", f"ADDONS={json.dumps({GUARD: 1000})}"]
    result = run("topkcrawl", "crawl", site.url(), "-s", "TOPK_RENDER=never", *settings)
    assert "not a public address" in result.error and not site.requests


def test_the_line_of_a_title(command):
    title = "The 10 tallest buildings in Asia in 2024"
    fields = {"k": 10, "concept": "buildings", "criterion": "tallest", "time": "2024"}
    assert_holds(command("title", title).printed, [fields | {"title": title, "location": "Asia"}])


def assert_is_the_released_record(record):
    for released in RECORDS:
        assert_holds(record, {name: released[name] for name in released if name not in MEASURED})
        assert all(type(record[name]) is type(released[name]) for name in MEASURED)
        assert record["scores"].keys() >= released["scores"].keys()


def test_extract():
    html = sites.cafes(sites.FIRST_PRICES)
    ranked = topkcrawl.extract(html, RECORD["url"])
    assert_is_the_released_record(json.loads(json.dumps(ranked.to_dict())))
    assert_is_the_released_record(dataclasses.asdict(ranked))
    assert isinstance(ranked, topkcrawl.RankedList)
    assert isinstance(ranked.schema[0], topkcrawl.Column)
    assert isinstance(ranked.items[0], topkcrawl.Item)
    assert isinstance(ranked.items[0].attributes["Price"], topkcrawl.Cell)
    assert topkcrawl.extract(html=html, url="", min_confidence=0.1).items == ranked.items
    assert topkcrawl.extract("<title>Contact</title>") is None
    parameters = inspect.signature(topkcrawl.extract).parameters
    assert (parameters["url"].default, parameters["min_confidence"].default) == ("", None)


def test_records_are_built_as_they_were():
    """So a new field needs a default, and a place after the released ones."""
    cell = {"label": "Price", "text": "₹249", "value": 249, "unit": "₹"}
    item = {"rank": 1, "name": "Café", "url": "a", "image": "b", "description": "c"}
    for kind, fields in (
        (topkcrawl.Cell, cell),
        (topkcrawl.Column, {"name": "Price", "type": "money"}),
        (topkcrawl.Item, item | {"attributes": {}}),
    ):
        assert kind(*fields.values()) == kind(**fields)
    ranked = topkcrawl.RankedList(**RECORD | {"schema": [], "items": [topkcrawl.Item(1, "Café")]})
    assert ranked.to_dict()["items"][0]["name"] == "Café"


@pytest.mark.parametrize("path", PARAMETERS)
def test_a_function_keeps_its_parameters(path):
    released = PARAMETERS[path].split()
    parameters = inspect.signature(pkgutil.resolve_name(path)).parameters
    assert [name for name in parameters if name in released] == released


@pytest.mark.parametrize("path", FIELDS)
def test_a_class_keeps_its_fields(path):
    kind = pkgutil.resolve_name(path)
    fields = {field.name for field in dataclasses.fields(kind)}
    assert set(FIELDS[path].split()) <= fields | set(dir(kind))


def test_extras():
    extras = metadata("topkcrawl").get_all("Provides-Extra")
    assert {"export", "server", "cluster", "train", "pandas", "semantic", "all"} <= set(extras)


@pytest.mark.parametrize("path", IN_THE_DOCS)
def test_a_dotted_path_loads(path):
    assert pkgutil.resolve_name(path)


def test_the_browser_check_says_why_it_cannot_start_one(run, tmp_path):
    env = {"TOPK_BROWSER_PATH": str(tmp_path / "absent")}
    result = run("python", "-m", "topkcrawl.rendering.check", env=env)
    assert result.status == 3 and "browser" in result.stderr.lower()
