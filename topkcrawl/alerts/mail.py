"""An alert to a plain email address goes through TOPK_SMTP_URL, whose password is never stored."""

import re
from urllib.parse import quote, urlencode, urlsplit

from topkcrawl.config import SMTP_PORTS, Config
from topkcrawl.errors import BadInput

EMAIL_ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
MODES = {"smtp": "insecure", "smtp+tls": "starttls", "smtps": "ssl"}


def is_email_address(target: str) -> bool:
    return bool(EMAIL_ADDRESS.fullmatch(target))


def apprise_url(target: str) -> str:
    if not is_email_address(target):
        return target
    config = Config.from_environment()
    if not config.smtp_url:
        raise BadInput("mail to a plain address needs a mail server, in TOPK_SMTP_URL")
    server = urlsplit(config.smtp_url)
    mode, port = MODES[server.scheme], SMTP_PORTS[server.scheme]
    fields = {"to": target, "from": config.mail_from, "mode": mode, "smtp": server.hostname}
    place = server.netloc if server.port else f"{server.netloc}:{port}"
    return f"mailto://{place}?{urlencode(fields, quote_via=quote)}"
