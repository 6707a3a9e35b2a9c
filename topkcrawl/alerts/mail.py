"""Works out the server and the recipients of an alert by mail.

An alert to a plain email address goes through TOPK_SMTP_URL, whose password is never stored.
"""

import re
from urllib.parse import quote, urlencode, urlsplit

from apprise.plugins.email import NotifyEmail
from apprise.utils import parse

from topkcrawl.config import SMTP_PORTS, Config
from topkcrawl.errors import BadInput

EMAIL_ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
MODES = {"smtp": "insecure", "smtp+tls": "starttls", "smtps": "ssl"}

# Apprise reads o'neil@example.com as the name "o" and the address neil@example.com. All its mail
# services use this one pattern, so it is corrected here.
parse.GET_EMAIL_RE = re.compile(
    parse.GET_EMAIL_RE.pattern.replace("(?P<full_email>", r"(?<!\w')(?P<full_email>").replace(
        "(?P<userid>[", "(?P<userid>['"
    ),
    parse.GET_EMAIL_RE.flags,
)


def is_email_address(target: str) -> bool:
    return bool(EMAIL_ADDRESS.fullmatch(target))


def apprise_url(target: str) -> str:
    if not is_email_address(target):
        return target
    if not target.partition("@")[0].isascii():
        raise BadInput("an address can be mailed only if the part before its @ is ASCII")
    config = Config.from_environment()
    if not config.smtp_url:
        raise BadInput("mail to a plain address needs a mail server, in TOPK_SMTP_URL")
    server = urlsplit(config.smtp_url)
    mode, port = MODES[server.scheme], SMTP_PORTS[server.scheme]
    fields = {"from": config.mail_from, "mode": mode, "smtp": server.hostname}
    place = server.netloc if server.port else f"{server.netloc}:{port}"
    return f"mailto://{place}?{urlencode(fields, quote_via=quote)}"


def set_recipients(mail: NotifyEmail, target: str) -> None:
    """Gives each recipient a mail of its own, since a refused copy would fail the others' too."""
    if is_email_address(target):
        name, _, domain = target.partition("@")
        mail.targets = [(False, f"{name}@{domain.encode('idna').decode()}")]
    copies = (mail.cc | mail.bcc) - {address for _, address in mail.targets}
    mail.targets += [(mail.names.get(address, False), address) for address in sorted(copies)]
    mail.cc, mail.bcc = set(), set()
