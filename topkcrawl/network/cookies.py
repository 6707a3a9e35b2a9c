"""Reads a login: a cookies.txt, a Playwright storage state, or a Cookie header.

No message here quotes the file, since any part of it may be a secret.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from time import time
from typing import Any
from urllib.parse import urlsplit

from w3lib.encoding import html_to_unicode

SESSION = -1  # the expiry of a cookie that has none
LATEST_EXPIRY = 2**33  # some browsers count in milliseconds, which Playwright refuses
HTTP_ONLY = "#HttpOnly_"
CONTROL = re.compile(r"[\x00-\x1f\x7f]")
SAME_SITE = {"strict": "Strict", "none": "None", "no_restriction": "None"}


@dataclass(frozen=True, repr=False)
class Cookie:
    name: str
    value: str
    domain: str  # with a leading dot, it goes to subdomains too
    path: str = "/"
    expires: float = SESSION
    is_secure: bool = False
    is_http_only: bool = False
    same_site: str = "Lax"

    def __post_init__(self) -> None:
        if not self.domain or CONTROL.search(self.name + self.value + self.domain + self.path):
            raise ValueError

    def is_for(self, host: str) -> bool:
        is_shared = self.domain.startswith(".")
        return f".{host}".endswith(self.domain) if is_shared else host == self.domain


@dataclass(frozen=True, repr=False)
class Login:
    cookies: list[Cookie] = field(default_factory=list)
    origins: list[Any] = field(default_factory=list)  # local storage, which only a browser uses


def read_login(path: Path) -> Login:
    """The file's unexpired cookies. Raises OSError, or ValueError with words for a person."""
    text = html_to_unicode(None, path.read_bytes())[1]
    login = _from_json(text) if text.lstrip().startswith(("{", "[")) else _from_lines(text)
    if not (login.cookies or login.origins):
        raise ValueError("it holds no cookies")
    live = [c for c in login.cookies if c.expires == SESSION or c.expires > time()]
    return Login(live, login.origins)


def header_cookies(header: str, urls: Iterable[str]) -> list[Cookie]:
    """The cookies of a Cookie header, for the hosts of these URLs with and without "www."."""
    hosts = {host.removeprefix("www.") for url in urls if (host := urlsplit(url).hostname)}
    hosts |= {f"www.{host}" for host in hosts if host[-1].isalpha()}
    pairs = [pair.strip().split("=", 1) for pair in header.split(";") if "=" in pair]
    return [Cookie(name, value, host) for host in hosts for name, value in pairs]


def _from_lines(text: str) -> Login:
    cookies = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        entry = line.removeprefix(HTTP_ONLY)
        if not entry or entry.startswith("#"):
            continue
        # An editor may have turned the tabs into spaces, or cut the one before an empty value.
        fields = entry.split("\t" if "\t" in entry else None, 6)
        try:
            host, is_shared, path, is_secure, expires, name, value = [*fields, ""][:7]
            domain = f".{host.lstrip('.')}" if is_shared.upper() == "TRUE" else host.lstrip(".")
            flags = is_secure.upper() == "TRUE", entry != line
            cookies.append(Cookie(name, value, domain.lower(), path, _expiry(expires), *flags))
        except ValueError:
            raise ValueError(f"line {number} lacks the seven fields of a cookies.txt") from None
    return Login(cookies)


def _from_json(text: str) -> Login:
    """Reads a storage state, or the bare list of cookies that browser extensions export."""
    try:
        state = json.loads(text)
        state = state if isinstance(state, dict) else {"cookies": state}
        return Login(list(map(_from_object, state["cookies"])), list(state.get("origins", ())))
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ValueError("it is not a Playwright storage state, nor a list of cookies") from None


def _from_object(given: dict[str, Any]) -> Cookie:
    return Cookie(
        given["name"],
        given["value"],
        given["domain"].lower(),
        given.get("path") or "/",
        _expiry(given.get("expires", given.get("expirationDate"))),
        bool(given.get("secure")),
        bool(given.get("httpOnly")),
        SAME_SITE.get(str(given.get("sameSite") or "").lower(), "Lax"),
    )


def _expiry(given: str | float | None) -> float:
    seconds = float(given or 0)
    return min(seconds, LATEST_EXPIRY) if seconds > 0 else SESSION
