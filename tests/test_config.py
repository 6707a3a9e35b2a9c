import os
import re

import pytest
from scrapy.settings import Settings

from tests.helpers import ROOT
from topkcrawl.config import Config
from topkcrawl.crawl.checks import check_settings
from topkcrawl.errors import BadInput
from topkcrawl.extraction.options import Options

SETTINGS_PAGE = ROOT / "docs/reference/settings.md"


def test_every_setting_is_documented():
    rows = re.findall(r"^\| `(TOPK_\w+)`", SETTINGS_PAGE.read_text(), re.MULTILINE)
    sources = [
        path for top in ("topkcrawl", "spiders", "pipelines") for path in (ROOT / top).rglob("*.py")
    ]
    named = {name for path in sources for name in re.findall(r"\bTOPK_\w+", path.read_text())}
    assert set(rows) == set(Config.names()) | named


def test_the_documented_defaults_are_the_real_ones(monkeypatch):
    page = SETTINGS_PAGE.read_text()
    stated = dict(re.findall(r"^\| `(TOPK_\w+)` \| `([^`]+)` \|", page, re.MULTILINE))
    assert "TOPK_MIN_CONFIDENCE" in stated
    monkeypatch.setattr(os, "environ", {})
    assert Config.from_settings(Settings(stated)) == Config()


def test_the_environment_is_read_and_settings_come_first(monkeypatch):
    monkeypatch.setenv("TOPK_RENDER", "Never")
    monkeypatch.setenv("TOPK_BROWSER_ARGS", '["--a=1,2"]')
    monkeypatch.setenv("TOPK_MIN_CONFIDENCE", "0.9")
    config = Config.from_settings(Settings({"TOPK_MIN_CONFIDENCE": 0}))
    assert (config.render, config.browser_args) == ("never", ("--a=1,2",))
    assert Options.from_config(config).min_confidence == 0


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("TOPK_RENDER", "yes", "TOPK_RENDER must be one of auto, unsure, always, never, not 'yes'"),
        ("TOPK_MIN_CONFIDENCE", "80", "must be a number from 0 to 1"),
        ("TOPK_MIN_CONFIDENCE", "nan", "must be a number from 0 to 1"),
        ("TOPK_RENDER_TABS", "1.5", "must be a whole number"),
        ("TOPK_BROWSER_ARGS", "--flag", "must be a JSON list"),
        ("TOPK_BROWSER_ARGS", '"--flag"', "must be a JSON list"),
        ("TOPK_SMTP_URL", "smtps://me:25/secret@mail.test", "and a host, not (?!.*secret)"),
        ("TOPK_KNOWLEDGE", "missing.csv", "TOPK_KNOWLEDGE: missing.csv"),
        ("TOPK_MODELS", "missing", "TOPK_MODELS: missing"),
        ("TOPK_RENDERER", "never", "the closest is TOPK_RENDER"),
        ("DOWNLOAD_DELAY", "slow", "DOWNLOAD_DELAY must be a number"),
        ("ROBOTSTXT_OBEY", "maybe", "ROBOTSTXT_OBEY must be 0 or 1"),
    ],
)
def test_a_bad_setting_is_named(name, value, message):
    with pytest.raises(BadInput, match=message):
        check_settings(Settings({name: value}))
