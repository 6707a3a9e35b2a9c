"""Each recipient gets each change once, within its service's limits, and as plain text."""

import re
from datetime import UTC, datetime

import pytest

from topkcrawl.alerts.digest import Digest

BEFORE, AFTER = "Ash,Beech,Cedar", "Ash,Beech,Elm"


@pytest.fixture
def news(alert, save):
    def send_to(target, names=AFTER):
        assert alert("add", "trees", "--to", target).status == 0
        save(BEFORE, 1)
        save(names, 2)
        return alert("send")

    return send_to


@pytest.fixture
def plain_addresses(mailbox, monkeypatch):
    monkeypatch.setenv("TOPK_SMTP_URL", mailbox.target.partition("?")[0].replace("mailto", "smtp"))


@pytest.mark.parametrize(
    ("typed", "mailed"),
    [
        ("o'neil@example.com", "o'neil@example.com"),
        ("pat.o'neil+lists@example.com", "pat.o'neil+lists@example.com"),
        ("me@пример.рф", "me@xn--e1afmkfd.xn--p1ai"),
    ],
)
def test_a_plain_address_is_mailed_as_typed(news, mailbox, plain_addresses, typed, mailed):
    assert news(typed).status == 0
    assert list(mailbox.by_recipient) == [mailed]


@pytest.mark.parametrize(
    "more", [",o'neil@example.com", ",Pat <o%27neil@example.com>", "&bcc=o'neil@example.com"]
)
def test_so_is_an_address_in_a_url(news, mailbox, more):
    assert news(mailbox.target + more).status == 0
    assert set(mailbox.by_recipient) == {"me@example.com", "o'neil@example.com"}


def test_a_recipient_that_cannot_be_mailed_is_refused_at_once(alert, mailbox, plain_addresses):
    assert "ASCII" in alert("add", "a", "--to", "józef@example.com").error
    assert "invalid" in alert("add", "b", "--to", f"{mailbox.target},józef@example.com").error


@pytest.mark.parametrize("more", [",you@example.com", "&cc=you@example.com"])
def test_a_refused_recipient_causes_no_repeats_and_misses_nothing(news, alert, save, mailbox, more):
    from topkcrawl.store.models import StoredList

    def told(recipient):
        texts = "".join(mail.get_content() for mail in mailbox.by_recipient[recipient])
        return re.findall(r"\w+ entered|Stale", texts)

    mailbox.refused = {"you@example.com"}
    assert news(mailbox.target + more).status == alert("send").status == 1
    save("Ash,Oak,Elm", 3)
    StoredList.objects.update(stale_since=datetime.now(UTC), stale_reason="HTTP 503")
    assert alert("send").status == alert("send").status == 1
    assert told("me@example.com") == ["Elm entered", "Oak entered", "Stale"]
    mailbox.refused = set()
    assert alert("send").status == 0
    assert alert("send").stdout == ""
    assert told("me@example.com") == told("you@example.com")
    assert len(mailbox.messages) == 3


def test_the_channels_of_a_chat_are_tracked_too(news, alert, hook):
    hook.refuses = lambda message: message["channel"] == "closed"
    assert news(f"mmost://{hook.host}/token?channels=open,closed").status == 1
    assert alert("send").status == 1
    hook.refuses = lambda message: False
    assert alert("send").status == 0
    assert [message["channel"] for message in hook.messages] == ["open", "closed"]


@pytest.mark.parametrize("target", ["json://{}/hook", "mmost://{}/token", "ntfy://{}/topic"])
@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_no_delivery(news, alert, hook, target, status):
    hook.status = status
    assert "redirect" in news(target.format(hook.host)).error
    hook.status = 200
    assert alert("send").stdout == "trees: sent 1 list update\n"


@pytest.mark.parametrize(
    ("target", "size", "limit"),
    [
        ("wecombot://key", lambda body: len(body.encode()), 2048),
        ("ntfy://ntfy.test/topic", lambda body: len(body.encode()), 4096),
        ("dingtalk://token", lambda body: len(body.encode("unicode_escape")), 20_000),
        ("mmost://chat.test/token", lambda body: len(body.encode("utf-16-le")) // 2, 4000),
        ("kodi://tv.test", lambda body: len(body.splitlines()), 2),
        ("freemobile://user@key", len, 160),
    ],
)
def test_a_digest_fits_in_the_unit_that_its_service_counts(target, size, limit):
    from topkcrawl.alerts.limits import fitted
    from topkcrawl.alerts.target import service_for

    section = ["最高の木", "https://example.com/" + "a" * 90, *["+ 欅欅欅欅欅欅🌳 entered"] * 20]
    body = fitted(Digest("trees", [section] * 200), service_for(target), is_for_chat=True).body
    assert limit / 3 < size(body) <= limit
    assert "欅" in body
    assert body.endswith("more: see topkcrawl changes")


def test_a_page_cannot_disguise_a_link_in_mattermost(news, hook):
    news(f"mmost://{hook.host}/token", "Ash,Beech,<http://e.example|Bank login>")
    (message,) = hook.messages
    assert "Bank login" in message["text"]
    assert not re.search(r"<[^\n<|>]+\|[^|\n>]+>", message["text"])


@pytest.mark.parametrize(
    "markup",
    [
        *("<a href=x>", '<at user_id="all">', "<@123>", "<!here>", "<1.example|x>", "](x)"),
        *("@all", "@**all**", "[CQ:at,qq=all]", "[url=x]", "(met)all(met)"),
        *("*a*", "_a_", "~~a~~", "||a||", "```", "\\", "$$a$$", "&#60;"),
    ],
)
def test_no_markup_reaches_a_chat(markup):
    section = [f"Trees {markup}", f"https://example.com/{markup}", f"+ {markup} entered"]
    assert markup not in Digest("", [section]).body(lambda _: True, is_for_chat=True)


def test_ordinary_text_reaches_a_chat_unchanged():
    section = ["Trees | Example", "https://example.com/a_b?c=1&d=2", "~ my_tree, kg: <5 → $6 (new)"]
    body = Digest("", [section]).body(lambda _: True, is_for_chat=True)
    assert list(map(str.strip, body.splitlines())) == section
