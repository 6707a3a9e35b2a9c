"""Packs the running copy of topkcrawl, be it a checkout or an installed wheel, for Scrapyd."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from hashlib import pbkdf2_hmac
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Self
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo
from zlib import crc32

from topkcrawl.messages import masked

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
from pathlib import Path
from topkcrawl.files.private import restrict
from topkcrawl.schedules.job_settings import *
restrict(Path(__file__).parent)
SCHEDULES_STORE_URL = {store_url!r}
SCHEDULES_REDIS_URL = {redis_url!r}
SCHEDULES_RULES = {rules!a}
"""
# Scrapyd saves an egg with its own umask, and then imports its settings. These hold no secret, and
# close the project's folder to the node's other users before the real egg is saved there.
FOLDER_CLOSING_SETTINGS = """\
from contextlib import suppress
from pathlib import Path
if (folder := Path(__file__).parent.parent).name == "topkcrawl":
    with suppress(OSError):
        folder.chmod(0o700)
"""
# It sorts before any usual version, so one that was deployed by hand stays the node's default.
# The first two releases' versions name no store.
VERSION = re.compile(r"0(?:a(?P<store>\d+))?dev(?P<digest>\d+)")
TAG_BYTES = 8


@dataclass(frozen=True, repr=False)
class Egg:
    content: bytes
    version: str
    servers: tuple[str, str] = ("", "")
    rules_file: Path | None = None
    rules: bytes = b""

    @classmethod
    def build(cls, store_url: str, redis_url: str, rules_file: Path | None = None) -> Self:
        """Pack the code, the servers' addresses and the rules, which a remote node lacks."""
        rules = _content(rules_file)
        module = SETTINGS.format(store_url=store_url, redis_url=redis_url, rules=rules)
        content = _packed(module, dict(_sources()))
        # Slow, since the version is public and depends on the password.
        digest = pbkdf2_hmac("sha256", content, b"topkcrawl", 100_000, dklen=TAG_BYTES)
        version = _version(store_url, int.from_bytes(digest))
        return cls(content, version, (store_url, redis_url), rules_file, rules)

    @property
    def tag(self) -> str:
        """The prefix of the ids of this egg's jobs. Scrapyd lists no running job's version."""
        return _tag(self.version)

    def folder_closer(self) -> Self:
        """A small egg to deploy before this one, so that this one lands in a private folder."""
        return type(self)(_packed(FOLDER_CLOSING_SETTINGS, {}), _version(self.servers[0], 0))

    def old_versions(self, versions: Collection[str]) -> list[str]:
        """The versions that this egg replaces: not another store's, nor one deployed by hand."""
        own_stores = (None, _store_number(self.servers[0]))
        ours = filter(None, map(VERSION.fullmatch, versions))
        return [m[0] for m in ours if m["store"] in own_stores and m[0] != self.version]

    def with_current_rules(self) -> Self:
        is_current = _content(self.rules_file) == self.rules
        return self if is_current else self.build(*self.servers, self.rules_file)


def version_of_job(job: str, versions: Collection[str]) -> str | None:
    """Which of a node's versions a job runs. None for a job that has no tag in its id."""
    tagged = filter(VERSION.fullmatch, versions)
    return next((version for version in tagged if job.startswith(_tag(version))), None)


def _version(store_url: str, digest: int) -> str:
    return f"0a{_store_number(store_url)}dev{digest}"


def _store_number(store_url: str) -> str:
    """A number that tells stores apart, and stays the same when a password changes."""
    return str(crc32(masked(store_url).encode()))


def _tag(version: str) -> str:
    return f"{int(version.rpartition('dev')[2]):0{2 * TAG_BYTES}x}"


def _packed(settings: str, sources: dict[str, bytes]) -> bytes:
    files = sources | METADATA | {"topkcrawl_egg.py": settings.encode()}
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()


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
