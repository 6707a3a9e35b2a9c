import logging

import pytest

from tests.alerts.receivers import SECRETS
from tests.helpers.waiting import free_port
from topkcrawl.urls import masked_target


def test_add_list_test_and_remove(alert, hook):
    assert alert("list").stdout.startswith("No alerts.")
    assert alert("list", "--json").stdout == alert("send").stdout == ""
    assert alert("add", "Trees", "--to", hook.target, "--item", "Dąb").status == 0
    assert "exists" in alert("add", "trees", "--to", hook.target).error
    (shown,) = alert("list", "--json").printed
    assert (shown["to"], shown["item"]) == (f"json://***@{hook.host}/***", "Dąb")
    assert alert("test", "trees").status == 0
    assert "It watches Dąb in every list." in hook.bodies[0]
    assert alert("remove", "trees").status == 0
    assert alert("remove", "trees").status == alert("test", "trees").status == 2


@pytest.mark.parametrize(
    "flags", [("--url", "no address"), ("--item", " "), ("--query", ""), ("--query", "a" * 9000)]
)
def test_a_bad_flag_adds_nothing(alert, hook, flags):
    assert alert("add", "trees", "--to", hook.target, *flags).status == 2
    assert alert("list", "--json").printed == []


def test_no_output_holds_a_secret(alert, hook, caplog):
    caplog.set_level(logging.DEBUG, "apprise")
    hook.status = 403
    closed = hook.target.replace(hook.host, f"127.0.0.1:{free_port()}")
    results = [
        alert("add", "refusing", "--to", hook.target),
        alert("add", "closed", "--to", closed),
        alert("list"),
        alert("list", "--json"),
        alert("test", "refusing"),
        alert("test", "closed"),
        alert("add", "unknown", "--to", "nosuch://T0kenInPath/hunter2"),
        alert("add", "bare", "--to", "T0kenInPath"),
        alert("add", "refused", "--to", f"{hook.target}&method=T0kenInQuery"),
        alert("add", "stray", "--to", hook.target, hook.target),
        alert("add", hook.target, "--to", hook.target),
        alert("remove", hook.target),
    ]
    assert [result.status for result in results] == [0] * 4 + [1] * 2 + [2] * 6
    said = caplog.text + "".join(result.stdout + result.stderr for result in results)
    assert [secret for secret in SECRETS if secret.lower() in said.lower()] == []


@pytest.mark.parametrize(
    ("target", "shown"),
    [
        ("mailtos://me:p@ss@example.com", "mailtos://***@example.com"),
        ("mailto://example.com?pass=secret&to=me@example.com", "mailto://example.com/***"),
        ("json://me:123/secret@example.com", "json://***"),
        ("jsons://[::1]:8000/", "jsons://[::1]:8000"),
        ("https://example.com/services/secret", "https://example.com/***"),
        ("tgram://123:secret/456", "tgram://***"),
        ("secret", "***"),
    ],
)
def test_a_target_shows_only_its_service_and_server(target, shown):
    assert masked_target(target) == shown
