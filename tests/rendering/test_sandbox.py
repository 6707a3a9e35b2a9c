"""Chromium's sandbox, with a browser that cannot start it, for a user who is not root."""

import asyncio
import json
import os

import pytest
from playwright.async_api import Error
from playwright.sync_api import sync_playwright

from tests.helpers import ROOT
from tests.mockserver import resolver
from tests.mockserver.pages import list_page
from topkcrawl.rendering.browser import program
from topkcrawl.rendering.sandbox import NO_SANDBOX, Sandbox


@pytest.fixture
def no_sandbox(tmp_path, environment):
    """The environment for such a user and browser."""
    with sync_playwright() as playwright:
        chromium = playwright.chromium
        real = program(chromium, os.environ.get("TOPK_BROWSER_PATH")) or chromium.executable_path
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\ncase "$*" in *--no-sandbox*) exec "{real}" "$@";; esac\nexit 1')
    browser.chmod(0o700)
    (tmp_path / "sitecustomize.py").write_text("import os\nos.geteuid = lambda: 1000")
    path = os.pathsep.join([str(tmp_path), str(ROOT)])
    return {"TOPK_BROWSER_PATH": str(browser), "PYTHONPATH": path}


def launches(sandbox, options, outcomes):
    """Whether each try asked for the sandbox."""
    asked = []

    async def launch():
        asked.append(options["chromium_sandbox"])
        if not outcomes.pop(0):
            raise Error("it did not start")

    while outcomes:
        try:
            asyncio.run(sandbox.launch(options, launch))
        except Error:
            asked.append("failed")
    return asked


@pytest.mark.parametrize(
    ("user", "options", "outcomes", "asked", "is_missing"),
    [
        (0, {}, [True], [False], False),
        (1000, {"args": ["--no-sandbox"]}, [True], [False], False),
        (1000, {"chromium_sandbox": False}, [True], [False], False),
        (1000, {}, [False, True, True], [True, False, False], True),
        (1000, {}, [True, False, True], [True, True, "failed", True], False),
        (1000, {}, [False, False, True], [True, False, "failed", True], False),
    ],
)
def test_when_the_sandbox_is_asked_for(monkeypatch, user, options, outcomes, asked, is_missing):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    sandbox = Sandbox()
    assert launches(sandbox, dict(options), list(outcomes)) == asked
    assert sandbox.is_missing == is_missing


def test_only_saved_and_loopback_pages_are_rendered(no_sandbox, site, new_site, crawl, tmp_path):
    proxy, remote = new_site(), ["http://remote.test/a", "http://remote.test/b"]
    site.pages["/"] = list_page()
    proxy.pages = dict.fromkeys(remote, list_page(head="<script src=/a.js></script>"))
    (saved := tmp_path / "saved.html").write_text(list_page())
    result = crawl(
        ",".join([*remote, site.url(), str(saved)]),
        sources=True,
        env=no_sandbox | {"http_proxy": proxy.root},
        TOPK_RENDER="auto",
        **resolver.settings_for({}),
    )
    rendered = {page["url"]: page["rendered"] for page in result.records}
    assert rendered == dict.fromkeys(remote, False) | {site.url(): True, saved.as_uri(): True}
    assert "http://remote.test/a.js" not in proxy.paths
    assert result.counts("render_failed") == {"no_sandbox": 2}
    assert result.stderr.count(NO_SANDBOX) == 1


@pytest.mark.slow
def test_there_is_no_screenshot_of_a_remote_page(no_sandbox, site, run):
    site.pages["http://remote.test/"] = list_page()
    settings = [f"-s{name}={value}" for name, value in resolver.settings_for({}).items()]
    env = no_sandbox | {"http_proxy": site.root}
    result = run("topkcrawl", "explain", "http://remote.test/", *settings, env=env)
    assert result.status == 0 and f"No screenshot: {NO_SANDBOX}" in result.stderr


@pytest.mark.slow
def test_the_check_names_the_cause_and_a_remedy_that_works(no_sandbox, run):
    result = run("python", "-m", "topkcrawl.rendering.check", env=no_sandbox)
    assert (result.status, result.stderr.strip()) == (0, NO_SANDBOX)
    env = no_sandbox | {"TOPK_BROWSER_ARGS": json.dumps(["--no-sandbox"])}
    result = run("python", "-m", "topkcrawl.rendering.check", env=env)
    assert (result.status, result.stderr) == (0, "")
