"""The TOPK_ settings: one field each, read from Scrapy's settings or else the environment."""

import json
import os
import re
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import quote, urlsplit

from platformdirs import user_data_path

from topkcrawl.errors import BadInput
from topkcrawl.files.private import private_folder
from topkcrawl.messages import masked

SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
PREFIX = "TOPK_"
DEFAULT_MIN_CONFIDENCE = 0.5
MAX_GUESSES = 5
SENTENCE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_STORE = "topk.sqlite3"
GuardMode = Literal["off", "auto", "strict"]


def _setting(default: Any, expected: str, parse: Callable[[Any], Any]) -> Any:
    """`parse` returns the value, or raises ValueError or TypeError to refuse it."""
    return field(default=default, metadata={"expected": expected, "parse": parse})


def _choice(default: str, *others: str) -> Any:
    choices = (default, *others)
    expected = "one of " + ", ".join(choices)
    return _setting(default, expected, lambda raw: choices[choices.index(str(raw).strip().lower())])


def _number(default: float | None, kind: type[float] | type[int], low: float, high: float) -> Any:
    def parse(raw: Any) -> float:
        if not low <= kind(raw) <= high:
            raise ValueError
        return kind(raw)

    noun = "a whole number" if kind is int else "a number"
    return _setting(default, f"{noun} from {low} to {high}", parse)


def _flags(raw: Any) -> tuple[str, ...]:
    flags = json.loads(raw) if isinstance(raw, str) else raw
    if not isinstance(flags, list | tuple) or not all(isinstance(flag, str) for flag in flags):
        raise TypeError
    return tuple(flags)


def _path(raw: Any) -> Path:
    return Path(os.path.expanduser(raw))  # noqa: PTH111 (Path's own raises on an unknown user)


def _program(raw: Any) -> str:
    # One that is missing counts as "no browser", which TOPK_RENDER=auto works without.
    path = str(_path(raw))
    return shutil.which(path) or path


def _database(raw: Any) -> str:
    url = str(raw).strip()
    if not re.match(r"sqlite:///.|postgres(ql)?://", url, re.IGNORECASE):
        raise ValueError
    return url


def _redis(raw: Any) -> str:
    server = urlsplit(str(raw).strip())
    is_socket = server.scheme == "unix" and server.path.startswith("/")
    is_host = server.scheme in ("redis", "rediss") and server.hostname and server.port != 0
    if not (is_socket or (is_host and re.fullmatch(r"/?\d*", server.path))):
        raise ValueError
    return server.scheme + str(raw).strip()[len(server.scheme) :]


def _networks(raw: Any) -> tuple[IPv4Network | IPv6Network, ...]:
    ranges = raw.replace(",", " ").split() if isinstance(raw, str) else raw
    return tuple(ip_network(str(network)) for network in ranges)


def _switch(raw: Any) -> bool:
    return bool(("0", "1", "false", "true", "no", "yes").index(str(raw).strip().lower()) % 2)


def currency_code(raw: Any) -> str:
    if not re.fullmatch("[A-Z]{3}", code := str(raw).strip().upper()):
        raise ValueError(f"the currency must be an ISO 4217 code such as CAD, not {raw!r}")
    return code


def _origin(raw: Any) -> str:
    url = str(raw).strip().lower().removesuffix("/")
    if not re.fullmatch(r"https?://[^/@?#\s]+", url):
        raise ValueError
    return url


def _judge(raw: Any) -> str:
    if (name := str(raw).strip()).lower() in ("none", "local"):
        return name.lower()
    server = urlsplit(name)
    is_web = server.scheme in ("http", "https") and server.hostname and server.port != 0
    if not is_web or re.search(r"[@?#\s]", name):
        raise ValueError
    return name.rstrip("/").removesuffix("/chat/completions")


def _stripped(raw: Any) -> str:
    return str(raw).strip()


def _smtp(raw: Any) -> str:
    server = urlsplit(str(raw).strip())
    if (
        server.scheme not in SMTP_PORTS
        or not server.hostname
        or server.port == 0
        or "@" in server.path + server.query + server.fragment  # a password with a bare /, ? or #
    ):
        raise ValueError
    return server.geturl()


A_PATH = {"expected": "a path", "parse": _path}


@dataclass(frozen=True)
class Config:
    """Each field is the setting of its name: `render` is TOPK_RENDER."""

    render: str = _choice("auto", "unsure", "always", "never")
    render_tabs: int = _number(4, int, 1, 64)
    render_timeout: float = _number(20, float, 1, 600)
    renders_per_context: int = _number(50, int, 1, 10_000)
    browser_path: str | None = _setting(None, "a path", _program)
    browser_args: tuple[str, ...] = _setting((), 'a JSON list such as ["--lang=de"]', _flags)
    min_confidence: float = _number(DEFAULT_MIN_CONFIDENCE, float, 0, 1)
    partial: bool = _setting(False, "0 or 1", _switch)
    ranker: str = _choice("learned", "plain")
    judge: str = _setting("none", "none, local or an address such as https://HOST/v1", _judge)
    judge_model: str = _setting("", "a name", _stripped)
    judge_key: str = field(default="", repr=False, metadata={"parse": _stripped})
    currency: str | None = _setting(None, "an ISO 4217 code such as CAD", currency_code)
    knowledge: Path | None = field(default=None, metadata=A_PATH)
    rules: Path | None = field(default=None, metadata=A_PATH)
    aliases: Path | None = field(default=None, metadata=A_PATH)
    models: Path | None = field(default=None, metadata=A_PATH)
    workers: int | None = _number(None, int, 1, 256)
    max_list_pages: int = _number(120, int, 1, 1000)
    max_retry_after: float = _number(120, float, 0, 86_400)
    obey_nofollow: bool = _setting(False, "0 or 1", _switch)
    cookies: Path | None = field(default=None, metadata=A_PATH)
    allowed_networks: tuple[IPv4Network | IPv6Network, ...] = _setting(
        (), "CIDR ranges such as 10.1.0.0/16,fd00::/8", _networks
    )
    poll_min_interval: float = _number(60, float, 1, 604_800)
    poll_max_interval: float = _number(3600, float, 1, 604_800)
    poll_time_cap: float = _number(90, float, 1, 3600)
    alert_interval: float = _number(30, float, 1, 604_800)
    database_url: str | None = _setting(None, "sqlite:///PATH or postgresql://...", _database)
    search_model: str = _setting(SENTENCE_MODEL, "a name or a folder", str)
    redis_url: str | None = _setting(None, "an address such as redis://HOST:6379/0", _redis)
    redis_lease: float = _number(30, float, 1, 3600)
    data_dir: Path | None = field(default=None, metadata=A_PATH)
    geoip_path: Path | None = field(default=None, metadata=A_PATH)
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = _setting(
        (), "addresses or CIDR ranges such as 127.0.0.1,10.0.0.0/8", _networks
    )
    api_rate: int = _number(600, int, 1, 1_000_000)
    roaming: bool = _setting(False, "0 or 1", _switch)
    area_radius: float = _number(30, float, 0, 500)
    public_url: str | None = _setting(None, "an address such as https://example.com", _origin)
    smtp_url: str | None = _setting(None, "smtp://, smtp+tls:// or smtps:// and a host", _smtp)
    mail_from: str = _setting("topkcrawl@localhost", "an email address", str)
    skipped: Path | None = field(default=None, metadata=A_PATH)
    print: str = _choice("auto", "tables", "json", "none")

    @classmethod
    def names(cls) -> list[str]:
        return [PREFIX + setting.name.upper() for setting in fields(cls)]

    @classmethod
    def from_settings(cls, settings: Mapping[Any, Any]) -> Self:
        values = {}
        for name, setting in zip(cls.names(), fields(cls), strict=True):
            raw = settings.get(name, os.environ.get(name))
            if raw is None or raw == "":
                continue
            try:
                values[setting.name] = setting.metadata["parse"](raw)
            except (TypeError, ValueError):
                expected = setting.metadata["expected"]
                shown = masked(repr(raw), is_malformed=True)
                raise BadInput(f"{name} must be {expected}, not {shown}") from None
        return cls(**values)

    @classmethod
    def from_environment(cls) -> Self:
        return cls.from_settings({})

    def data_folder(self) -> Path:
        """The folder for our own files, created if need be, which only its owner can enter."""
        with suppress(OSError):  # most commands work without it, and the others report the cause
            private_folder(self._data_path())
        return self._data_path()

    def _data_path(self) -> Path:
        return (self.data_dir or user_data_path("topkcrawl", appauthor=False)).absolute()

    def store_url(self) -> str:
        """The store that commands read. A crawl writes to one only if TOPK_DATABASE_URL is set."""
        return self.database_url or f"sqlite:///{quote(str(self.data_folder() / DEFAULT_STORE))}"

    def has_store(self) -> bool:
        """Whether a store is named, or the default one exists."""
        return bool(self.database_url) or os.path.isfile(self._data_path() / DEFAULT_STORE)  # noqa: PTH113

    def rules_file(self) -> Path:
        return self.rules or self.data_folder() / "rules.toml"

    def has_rules(self) -> bool:
        """Whether a rules file is named or exists. Asking does not create the data folder."""
        # Path's own methods raise on a folder that may not be entered.
        has_folder = os.path.isdir(self._data_path())  # noqa: PTH112
        return bool(self.rules) or (has_folder and os.path.isfile(self.rules_file()))  # noqa: PTH113


def guard_mode(settings: Mapping[Any, Any]) -> GuardMode:
    """What PUBLIC_ADDRESSES_ONLY asks for, in Scrapy's settings or else the environment."""
    raw = settings.get("PUBLIC_ADDRESSES_ONLY", os.environ.get("PUBLIC_ADDRESSES_ONLY", ""))
    if str(raw).strip().lower() in ("", "auto"):
        return "auto"
    try:
        return "strict" if _switch(raw) else "off"
    except ValueError:
        raise BadInput(f"PUBLIC_ADDRESSES_ONLY must be auto, 0 or 1, not {raw!r}") from None
