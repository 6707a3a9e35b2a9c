"""Packs the running copy of topkcrawl, be it a checkout or an installed wheel, for Scrapyd."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import pbkdf2_hmac
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Self
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

# In a checkout, the last two lie outside the first.
PACKAGES = ("topkcrawl", "topkcrawl.spiders", "topkcrawl.pipelines")
METADATA = {
    "EGG-INFO/PKG-INFO": b"Metadata-Version: 1.1\nName: topkcrawl-egg\nVersion: 0\n",
    "EGG-INFO/entry_points.txt": b"[scrapy]\nsettings = topkcrawl_egg\n",
}
# Scrapyd puts an egg last on the path, behind any topkcrawl installed on the node. It also logs
# and lists every job's settings, so the servers' addresses, with their passwords, travel here.
SETTINGS = """\
import os, sys
sys.path.insert(0, os.path.abspath(os.path.dirname(__file__)))
from topkcrawl.schedules.job_settings import *
SCHEDULES_STORE_URL = {store_url!r}
SCHEDULES_REDIS_URL = {redis_url!r}
SCHEDULES_RULES = {rules!a}
"""


@dataclass(frozen=True, repr=False)
class Egg:
    content: bytes
    version: str
    servers: tuple[str, str] = ("", "")
    rules_file: Path | None = None
    rules: bytes = b""

    @classmethod
    def build(cls, store_url: str, redis_url: str, rules_file: Path | None = None) -> Self:
        """The rules travel too, since a node may stand on another machine."""
        rules = _content(rules_file)
        module = SETTINGS.format(store_url=store_url, redis_url=redis_url, rules=rules)
        settings = {"topkcrawl_egg.py": module.encode()}
        buffer = BytesIO()
        with ZipFile(buffer, "w") as archive:
            for name, content in sorted((dict(_sources()) | METADATA | settings).items()):
                archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
        # Slow, since the version is public and depends on the password.
        digest = pbkdf2_hmac("sha256", buffer.getvalue(), b"topkcrawl", 100_000, dklen=8)
        # It sorts first, so a version deployed by hand stays the node's default.
        version = f"0dev{int.from_bytes(digest)}"
        return cls(buffer.getvalue(), version, (store_url, redis_url), rules_file, rules)

    def with_current_rules(self) -> Self:
        is_current = _content(self.rules_file) == self.rules
        return self if is_current else self.build(*self.servers, self.rules_file)


def _content(path: Path | None) -> bytes:
    try:
        return path.read_bytes() if path else b""
    except FileNotFoundError:
        return b""


def _sources() -> Iterator[tuple[str, bytes]]:
    for package in PACKAGES:
        spec = find_spec(package)
        assert spec and spec.origin
        folder = Path(spec.origin).parent
        for path in folder.rglob("*"):
            if path.is_file() and path.parent.name != "__pycache__":
                name = Path(*package.split("."), path.relative_to(folder))
                yield name.as_posix(), path.read_bytes()
