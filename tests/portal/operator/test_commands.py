"""The commands that an operator uses beside the portal."""

import json
import subprocess
import sys

import pytest

from tests.portal.helpers.running import PASSWORD, seeded

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("operator_commands")]


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    environment = seeded(tmp_path_factory.mktemp("commands"), "tests.portal.helpers.seed_commands")

    def run(*arguments):
        line = [sys.executable, "-m", "topkcrawl", *arguments]
        ended = subprocess.run(
            line, input=PASSWORD, env=environment, capture_output=True, text=True
        )
        return ended.stdout + ended.stderr

    return run


def test_removing_a_schedule_removes_only_the_alert_that_watch_made(command):
    command("alert", "add", "Elms", "--to", "json://example.com/own")
    assert command("schedule", "remove", "bäume").startswith("Removed Bäume and its alert.")
    assert command("schedule", "remove", "Elms").startswith("Removed Elms.")
    alerts = command("alert", "list", "--json").splitlines()
    assert {json.loads(line)["name"] for line in alerts} == {"Elms", "पुणे की नदियाँ"}


def test_a_name_may_be_in_a_script_with_vowel_signs(command):
    assert "पुणे की नदियाँ" in command("schedule", "list", "--json")
    command("schedule", "add", "แม่น้ำ", "--every", "1d", "-a", "start=https://example.com/")
    assert command("schedule", "remove", "แม่น้ำ").startswith("Removed แม่น้ำ.")


def test_an_account_is_made_an_operator_in_any_letter_case(command):
    assert command("operator", "maya") == "Maya is now an operator.\n"
    assert command("operator", "ZOË", "--revoke") == "Zoë is no longer an operator.\n"
    assert "'sam' could be 'Sam' or 'SAM'" in command("operator", "sam")
    assert command("operator", "SAM") == "SAM is now an operator.\n"
