"""Alerts that were typed in a browser: guarded webhooks, and plain email addresses."""

import pytest
from aiosmtpd.smtp import AuthResult

from tests.alerts.receivers import Mailbox, mail_server
from tests.helpers.waiting import free_port
from tests.mockserver.tls import self_signed
from topkcrawl.alerts.digest import Digest
from topkcrawl.alerts.guard import PROXY_REFUSAL, REFUSAL, check_target
from topkcrawl.alerts.target import Parcel, Sending, checked_target
from topkcrawl.errors import BadInput


def error_of(target, *, is_guarded=True):
    sending = Sending(
        target, Parcel(Digest("Bäume: test", [["Hello", "", "A line"]])), is_guarded=is_guarded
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


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("scheme", ["smtp+tls", "smtps"])
def test_that_server_may_want_tls_and_a_login(scheme, tmp_path, monkeypatch):
    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=tuple(login) == (b"bot@example.com", b"p/ss w@rd"), handled=False)

    tls, box = self_signed(tmp_path / "mail.pem", "127.0.0.1"), Mailbox(port := free_port())
    options = {"ssl_context": tls} if scheme == "smtps" else {"tls_context": tls}
    options |= {"authenticator": check, "auth_required": True, "auth_require_tls": False}
    login = "bot%40example.com:p%2Fss%20w%40rd"
    monkeypatch.setenv("TOPK_SMTP_URL", f"{scheme}://{login}@127.0.0.1:{port}")
    monkeypatch.setenv("TOPK_MAIL_FROM", "Lists <lists@example.com>")
    with mail_server(box, port, **options):
        assert error_of("me@example.com")  # its certificate is not trusted yet
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "mail.pem"))
        assert not error_of("me@example.com")
    assert [message["From"] for message in box.messages] == ["Lists <lists@example.com>"]
