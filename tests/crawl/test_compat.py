"""What crawl/compat.py and rendering/handler.py expect of the installed Scrapy and its plug-ins."""

import asyncio
import json
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from scrapy.http import Headers, HtmlResponse
from scrapy.settings import Settings
from scrapy_playwright.handler import Config as BrowserConfig
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from tests.helpers import LOOPBACK_ONLY
from tests.mockserver import Site
from topkcrawl.crawl import compat


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    site, folder = Site(), tmp_path_factory.mktemp("compat")
    site.pages["/"] = "<title>Page</title>"
    try:
        done = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("compat_probe.py"), site.url()],
            capture_output=True,
            text=True,
            cwd=folder,
            env=os.environ | {"TOPK_BROWSER_ARGS": LOOPBACK_ONLY, "no_proxy": "127.0.0.1"},
            timeout=180,
        )
    finally:
        site.close()
    print(done.stderr, file=sys.stderr)
    return SimpleNamespace(**json.loads(done.stdout), folder=folder, port=site.server_port)


def test_a_crawl_tells_its_state_and_can_be_closed(seen):
    assert (seen.crawling, seen.closing) == ([True, False], [False, True])
    assert seen.stats["finish_reason"] == "probed"


def test_a_request_is_in_progress_until_its_items_are_scraped(seen):
    assert seen.in_progress and seen.items == 3


def test_each_download_passes_the_hook_with_its_slot(seen):
    assert seen.downloads == [["host", 1], ["undelayed", 1], ["undelayed", 1], ["host", 1]]


def test_a_hosts_delay_can_be_raised_and_read(seen):
    assert seen.delay == [0.02, 0.02]


def test_a_host_with_no_delay_can_be_paused(seen):
    assert seen.paused == [True, False] and seen.waited


def test_a_waiting_request_goes_back_to_the_scheduler(seen):
    assert seen.enqueued == 2


def test_the_handler_connects_through_our_pool(seen):
    assert seen.pool_key == ["http", "127.0.0.1", seen.port, None] and seen.has_tls_policy


def test_an_item_goes_to_one_feed_and_each_batch_is_ours_to_close(seen):
    written = {path.name: len(path.read_text().splitlines()) for path in seen.folder.iterdir()}
    assert written == {"second-1.jsonl": 2, "second-2.jsonl": 1}
    closed = [["first.jsonl", 1], ["second-1.jsonl", 1], ["second-2.jsonl", 2]]
    assert sorted(seen.closed) == closed


def test_the_provider_is_there_once_the_engine_has_started(seen):
    assert (seen.early_provider, seen.provider) == (None, "BrowserProvider")


def test_a_forgotten_driver_is_replaced_with_its_browser(seen):
    assert seen.drivers == [False, "chromium"] * 2 and seen.browsers == 2


def test_the_browsers_requests_are_not_counted(seen):
    assert seen.counted == [None, None]


def test_the_browsers_configuration_has_the_fields_that_we_set():
    config = BrowserConfig.from_settings(Settings({"PLAYWRIGHT_LAUNCH_OPTIONS": {"args": ["-a"]}}))
    assert config.launch_options == {"args": ["-a"]}
    assert (config.cdp_url, config.connect_url, config.browser_type_name) == (
        None,
        None,
        "chromium",
    )


def test_the_handler_can_be_kept_from_crossing_to_its_thread():
    handler = SimpleNamespace(config=BrowserConfig.from_settings(Settings()))
    assert handler.config.use_threaded_loop == (sys.platform == "win32")
    handler.config.use_threaded_loop = False
    work = object()
    assert ScrapyPlaywrightDownloadHandler._maybe_future_from_coro(handler, work) is work


def test_the_download_logger_has_this_name():
    assert import_module(compat.DOWNLOAD_LOGGER).logger.name == compat.DOWNLOAD_LOGGER


def test_the_undocumented_helpers():
    async def drain(values):
        return [value async for value in compat.as_async_generator(values)]

    assert asyncio.run(drain([1, 2])) == [1, 2]
    headers = Headers({"Content-Type": "text/html"})
    assert compat.responsetypes.from_args(headers, "http://localhost/", body=b"") is HtmlResponse
    (parser := compat.ScrapyArgumentParser()).add_argument("-o")
    assert parser.parse_args(["-o", "-:json"]).o == "-:json"
