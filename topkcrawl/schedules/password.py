"""The password of the daemon's own Scrapyd, in a netrc file that curl and requests can read.

Each daemon makes a new one, so a program that takes the port later learns nothing of use.
"""

import secrets
from netrc import NetrcParseError, netrc
from pathlib import Path

from topkcrawl.config import Config
from topkcrawl.files.private import private_file

HOST = "127.0.0.1"
HOST_NAMES = (HOST, "localhost")
USER = "topkcrawl"
NETRC = "netrc"


def scrapyd_folder(config: Config, port: int) -> Path:
    return config.data_folder() / "scrapyd" / str(port)


def new_password() -> str:
    return secrets.token_hex(24)


def save_password(folder: Path, password: str) -> None:
    lines = (f"machine {host} login {USER} password {password}\n" for host in HOST_NAMES)
    private_file(folder / NETRC).write_text("".join(lines))


def saved_credentials(config: Config, host: str, port: int | None) -> tuple[str, str] | None:
    """The user name and password, if that address is the Scrapyd of a daemon of this user's."""
    try:
        entry = netrc(scrapyd_folder(config, port or 80) / NETRC).authenticators(host)
    except (OSError, NetrcParseError):
        return None
    return (entry[0], entry[2]) if entry else None
