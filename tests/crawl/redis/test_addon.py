"""What turns a shared crawl on. The crawl itself is tested with Redis, in tests/services."""

import socket
import sys
from types import SimpleNamespace

import pytest
from scrapy.settings import Settings

from tests.mockserver.pages import list_page
from topkcrawl import extras
from topkcrawl.config import Config
from topkcrawl.crawl.redis.addon import CRAWL_COMMAND, SCHEDULER, SharedCrawl
from topkcrawl.crawl.start.arguments import Arguments
from topkcrawl.errors import BadInput

URL = "redis://127.0.0.1:1"


def is_shared(name="topk", start="http://127.0.0.1/", **given):
    spider = SimpleNamespace(name=name, arguments=Arguments.parse(start))
    SharedCrawl(SimpleNamespace(spider=spider)).update_settings(settings := Settings(given))
    return settings["SCHEDULER"] == SCHEDULER


@pytest.fixture
def unused_url():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"redis://:hunter2@127.0.0.1:{bound.getsockname()[1]}/0"


def test_the_bots_the_demo_and_a_crawl_that_says_no_stay_alone(monkeypatch):
    monkeypatch.setenv("TOPK_REDIS_URL", URL)
    monkeypatch.setitem(sys.modules, CRAWL_COMMAND, sys.modules.get(CRAWL_COMMAND))
    assert is_shared()
    assert not is_shared(name="clients")
    assert not is_shared(start=None)
    assert not is_shared(TOPK_REDIS_URL="")


def test_jobdir_is_refused_and_a_missing_extra_is_named(monkeypatch):
    with pytest.raises(BadInput, match="JOBDIR does not go with TOPK_REDIS_URL"):
        is_shared(TOPK_REDIS_URL=URL, JOBDIR="job")
    monkeypatch.setattr(extras, "find_spec", lambda name: name != "scrapy_redis")
    with pytest.raises(BadInput, match='needs the "cluster" extra'):
        is_shared(TOPK_REDIS_URL=URL)


@pytest.mark.parametrize(
    "url",
    [
        "http://:hunter2@host",
        "redis://:hunter2/a:b@host",
        "redis://me:hunter2@host:port",
        "redis://host/first?password=hunter2",
        ":hunter2@host:6379",
    ],
)
def test_a_bad_address_is_refused_without_its_password(url):
    with pytest.raises(BadInput, match="TOPK_REDIS_URL must be") as refusal:
        Config.from_settings(Settings({"TOPK_REDIS_URL": url}))
    assert "hunter2" not in str(refusal.value) and "host" in str(refusal.value)


def test_extract_reads_its_page_whatever_the_environment_says(run, site, unused_url):
    site.pages["/"] = list_page()
    env = {"TOPK_REDIS_URL": unused_url, "TOPK_RENDER": "never"}
    quick = ("-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0")
    assert len(run("topkcrawl", "extract", site.url(), *quick, env=env).printed) == 1
