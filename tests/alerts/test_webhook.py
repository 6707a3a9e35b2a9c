import hmac
import logging

import pytest

from tests.alerts.receivers import SECRETS
from tests.helpers.waiting import free_port
from topkcrawl.alerts.digest import Digest
from topkcrawl.alerts.guard import REFUSAL
from topkcrawl.alerts.target import Parcel, Sending


def address(host):
    return "http://me:{1}@{0}/hook/{2}?key={3}".format(host, *SECRETS)


@pytest.mark.parametrize("flags", [(), ("--secret", "żółw")])
def test_the_changes_arrive_as_signed_json(alert, hook, save, flags):
    added = alert("add", "trees", "--to", address(hook.host), "--kind", "added", *flags)
    secret = alert("secret", "trees").stdout.strip()
    save("Ash,Beech,Cedar", 1)
    save("Ash,Beech,Dąb", 2)
    assert alert("send").status == 0
    headers, body = hook.last_post
    signature = hmac.new(secret.encode(), body, "sha256").hexdigest()
    assert headers["X-Topkcrawl-Signature"] == f"sha256={signature}"
    (news,) = hook.messages
    assert [(row["kind"], row["name"], row["new"]) for row in news["changes"]] == [
        ("added", "Dąb", 3)
    ]
    assert (news["alert"], news["faults"], news["left_out"]) == ("trees", [], 0)
    assert secret not in added.stdout + alert("list").stdout + alert("list", "--json").stdout


def test_a_failure_names_its_cause_and_no_secret(alert, hook, caplog):
    caplog.set_level(logging.DEBUG)
    alert("add", "moved", "--to", address(hook.host), "--secret", SECRETS[0])
    alert("add", "closed", "--to", address(f"127.0.0.1:{free_port()}"))
    hook.status = 302
    said = alert("test", "moved").error + alert("test", "closed").error
    assert "that is a redirect" in said
    assert "could not be reached" in said
    assert not [secret for secret in SECRETS if secret in said + caplog.text]


def test_a_services_own_address_is_no_webhook(alert):
    slack = "https://hooks.slack.com/services/T0000/B0000/XXXX"
    assert alert("add", "chat", "--to", slack, "--secret", "s").status == 2
    assert alert("add", "chat", "--to", slack).status == 0
    assert alert("secret", "chat").status == 2


def test_the_guard_covers_it(hook):
    parcel = Parcel(Digest("test", [["Hello", "", "A line"]]))
    sending = Sending(address(hook.host), parcel, is_guarded=True, secret="s")
    sending.wait()
    assert (sending.error, hook.reached.is_set()) == (REFUSAL, False)
