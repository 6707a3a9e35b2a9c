"""Alerts that were typed in a browser: guarded webhooks, and plain email addresses."""

import pytest

from topkcrawl.alerts.digest import Digest
from topkcrawl.alerts.guard import PROXY_REFUSAL, REFUSAL, check_target
from topkcrawl.alerts.target import Sending, checked_target
from topkcrawl.errors import BadInput


def error_of(target, *, is_guarded=True):
    sending = Sending(
        target, Digest("Bäume: test", [["Hello", "", "A line"]]), is_guarded=is_guarded
    )
    sending.wait()
    return sending.error


def test_a_guarded_webhook_reaches_a_private_address_only_if_it_is_allowed(hook, monkeypatch):
    assert error_of(hook.target) == REFUSAL
    assert not hook.reached.is_set()
    assert not error_of(hook.target, is_guarded=False)
    monkeypatch.setenv("TOPK_ALLOWED_NETWORKS", "127.0.0.1")
    assert not error_of(hook.target)
    assert len(hook.messages) == 2


def test_a_guarded_mail_server_is_checked_too(mailbox):
    assert error_of(mailbox.target) == REFUSAL
    assert not mailbox.messages


def test_a_proxy_is_no_way_around_the_guard(hook, new_hook, monkeypatch):
    proxy = new_hook()
    monkeypatch.setenv("TOPK_ALLOWED_NETWORKS", "127.0.0.1")
    monkeypatch.setenv("http_proxy", f"http://{proxy.host}")
    monkeypatch.delenv("no_proxy")
    monkeypatch.delenv("NO_PROXY", raising=False)
    assert error_of(hook.target) == PROXY_REFUSAL
    assert not proxy.reached.is_set()


@pytest.mark.parametrize("target", ["syslog://", "slack://A/B/C?template=card.json", "words"])
def test_targets_that_use_this_machine_are_refused(target):
    with pytest.raises(BadInput):
        check_target(target)


def test_a_plain_address_is_mailed_through_the_configured_server(mailbox, monkeypatch):
    monkeypatch.delenv("TOPK_SMTP_URL", raising=False)
    with pytest.raises(BadInput, match="TOPK_SMTP_URL"):
        checked_target("me+lists@example.com")
    monkeypatch.setenv("TOPK_SMTP_URL", mailbox.target.partition("?")[0].replace("mailto", "smtp"))
    assert not error_of(checked_target("me+lists@example.com"))
    (message,) = mailbox.messages
    assert (message["To"], message["Subject"]) == ("me+lists@example.com", "Bäume: test")
