import pytest

from topkcrawl.alerts.digest import Digest

HOSTILE = "<b>Żywotnik</b> @channel <!here> [here](https://example.net)"


def test_mail_keeps_a_page_as_text(alert, mailbox, save):
    alert("add", "drzewa-ż", "--to", mailbox.target)
    title = "The Best Trees\r\nBcc: other@example.com"
    save("Ash,Beech,Cedar", 1, title=title)
    save(f"Ash,Beech,{HOSTILE}", 2, title=title)
    assert alert("send").status == 0
    (mail,) = mailbox.messages
    assert (mail["Subject"], mail["Bcc"]) == ("drzewa-ż: 1 list update", None)
    assert mail.get_content_type() == "text/plain"
    assert f"+ {HOSTILE} entered at 3" in mail.get_content()


def test_html_mail_escapes_it(alert, mailbox, save):
    alert("add", "trees", "--to", f"{mailbox.target}&format=html")
    save("Ash,Beech,Cedar", 1)
    save(f"Ash,Beech,{HOSTILE}", 2)
    alert("send")
    assert "&lt;b&gt;Żywotnik" in mailbox.messages[0].get_body(["html"]).get_content()


def test_a_chat_gets_no_mention_and_no_disguised_link():
    section = ["Trees", "https://example.com/@everyone", HOSTILE, "ask me@example.com"]
    body = Digest("", [section]).body(lambda _: True, is_for_chat=True)
    assert not [sign for sign in ("@channel", "@everyone", "<!", "](") if sign in body]
    assert HOSTILE.replace("<", "‹") in body.replace("\u200b", "")
    assert "https://example.com/%40everyone\n" in body
    assert "me@example.com" in body


@pytest.mark.parametrize("room", [100, 160, 2000, 20_000])
def test_a_huge_digest_is_cut_between_lines_and_counts_the_rest(room):
    lines = [f"+ Tree {rank} entered" for rank in range(1000)]
    sections = [[f"List {number}", "https://example.com/", *lines] for number in range(300)]
    body = Digest("", sections).body(lambda text: len(text) <= room, is_for_chat=True)
    assert room - 100 < len(body) <= room
    assert body.endswith(f"… and {300 - body.count('List')} more: see topkcrawl changes")
    assert body.count("+ Tree") == body.count(" entered")
