"""The portal's mail, through a real server that demands TLS and a login."""

import re
import ssl
from email import message_from_bytes, policy
from itertools import count
from queue import Queue
from urllib.parse import quote

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from tests.alerts.receivers import mail_server
from tests.helpers.waiting import free_port
from tests.portal.helpers.running import Person, portal, printed, seeded

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("mail"),
    pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH"),
]
USER, SECRET = "portal@example.com", "p@ss:w/o?r#d %41+[&]"
SENDER = "Pune Portal <portal@example.com>"
AUTHORITY, NUMBERS = trustme.CA(), count(1)


class MailServer:
    def __init__(self, scheme):
        self.scheme, self.port = scheme, free_port()
        self.url = (
            f"{scheme}://{quote(USER, safe='')}:{quote(SECRET, safe='')}@127.0.0.1:{self.port}"
        )

    def running(self, authority=AUTHORITY, name="127.0.0.1", secret=SECRET, has_tls=True):
        self.secret, self.logins, self.mails = secret, [], Queue()
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(name).configure_cert(context)
        # aiosmtpd counts only STARTTLS as TLS.
        options = {"auth_require_tls": False}
        if has_tls and self.scheme == "smtps":
            options["ssl_context"] = context
        elif has_tls:
            options = {"tls_context": context, "require_starttls": True}
        options |= {"authenticator": self.log_in, "auth_required": True}
        return mail_server(self, self.port, **options)

    def log_in(self, server, session, envelope, mechanism, given):
        self.logins.append(login := (given.login.decode(), given.password.decode()))
        return AuthResult(success=login == (USER, self.secret), handled=False)

    async def handle_DATA(self, server, session, envelope):
        assert server.transport.get_extra_info("ssl_object")
        self.mails.put(envelope)
        return "250 OK"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mail")
    AUTHORITY.cert_pem.write_to_path(folder / "ca.pem")
    return seeded(folder, SSL_CERT_FILE=str(folder / "ca.pem"), TOPK_MAIL_FROM=SENDER)


@pytest.fixture(scope="module", params=["smtp+tls", "smtps"])
def served(request, environment):
    mail = MailServer(request.param)
    with portal(environment | {"TOPK_SMTP_URL": mail.url}, "--no-bots") as (root, lines):
        yield mail, root, lines


@pytest.fixture
def member(served):
    """A new one each time, from a new address, since resets are limited."""
    mail, root, _ = served
    number = next(NUMBERS)
    person = Person(root, f"203.0.113.{number}")
    person.name, person.email = f"zoë{number}", f"zoe{number}@example.org"
    with mail.running():
        person.sign_up(person.name, email=person.email).post("/logout")
        text = mail.mails.get(timeout=30).content.decode()
        person.post(re.search(rf"{root}/verify/\S+", text)[0])
    return person


def test_a_reset_link_arrives(served, member):
    mail, root, _ = served
    with mail.running():
        assert member.post("/password", email=member.email).ok
        envelope = mail.mails.get(timeout=30)
    assert set(mail.logins) == {(USER, SECRET)}
    assert (envelope.mail_from, envelope.rcpt_tos) == (USER, [member.email])
    message = message_from_bytes(envelope.content, policy=policy.default)
    assert (message["From"], message["To"]) == (SENDER, member.email)
    assert message["Subject"] and message["Date"] and message["Message-ID"]
    text = message.get_body(["plain"]).get_content()
    assert member.name in text
    assert 'type="password"' in member.get(re.search(rf"{root}/password/\S+", text)[0]).text


@pytest.mark.parametrize(
    "fault",
    [
        {"authority": trustme.CA()},
        {"name": "mail.example.org"},
        {"has_tls": False},
        {"secret": "another"},
    ],
    ids=["untrusted", "another name", "no TLS", "wrong password"],
)
def test_a_server_that_cannot_be_used_gets_nothing(served, member, fault):
    mail, _, lines = served
    with mail.running(**fault):
        answer = member.post("/password", email=member.email)
        told = printed(lines, ".*Mail could not be sent.*")
    assert answer.ok and "could not send mail" in answer.text
    assert mail.mails.empty()
    assert bool(mail.logins) == ("secret" in fault)
    assert SECRET not in told and quote(SECRET, safe="") not in told
