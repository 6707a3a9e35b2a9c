"""The manual names every command and layer. tests/test_config.py checks its settings."""

import re
from configparser import ConfigParser

from tests.helpers import ROOT
from topkcrawl.cli import COMMANDS


def test_every_command_is_documented():
    page = (ROOT / "docs/reference/commands.md").read_text("utf-8")
    assert set(COMMANDS) - set(re.findall(r"`(?:topkcrawl )?(\w+)", page)) == set()


def test_the_documented_layers_are_the_enforced_ones():
    contracts = ConfigParser()
    contracts.read(ROOT / ".importlinter")
    enforced = contracts["importlinter:contract:layers"]["layers"].strip().splitlines()
    page = (ROOT / "docs/development/architecture.md").read_text("utf-8")
    documented = re.findall(r"(?m)^\| (`.*?) \|", page.split("## Layers")[1].split("\n## ")[0])
    assert [re.findall(r"\w+", row) for row in documented] == [row.split(" | ") for row in enforced]
