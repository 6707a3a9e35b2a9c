"""Installs an address database. The one in place stays until the new one has been checked."""

import gzip
import shutil
import tarfile
import zlib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

import requests
from maxminddb import open_database

from topkcrawl.errors import BadInput
from topkcrawl.files.atomic import atomic_write
from topkcrawl.portal.geo import UNREADABLE

MONTHLY_URL = "https://download.db-ip.com/free/dbip-city-lite-{:%Y-%m}.mmdb.gz"
TIMEOUT_SECONDS = 60
GZIP_START = b"\x1f\x8b"
WITHOUT_CITIES = ("country", "asn")  # in the types of the publishers' other databases


def install(source: str | None, target: Path) -> str:
    """Installs a file or URL, by default DB-IP's latest. Returns the database's type."""
    if target.exists() and not target.is_file():
        what = "a folder" if target.is_dir() else "a device or pipe"
        raise BadInput(f"TOPK_GEOIP_PATH must name a file, but {target} is {what}")
    with atomic_write(target) as unpacked:
        packed = unpacked.with_name(f"{unpacked.name}.download")  # it goes with the draft
        if not source:
            today = datetime.now(UTC)
            months = (today, today - timedelta(days=today.day))
            _download([MONTHLY_URL.format(month) for month in months], packed)
        elif source.lower().startswith(("http://", "https://")):
            _download([source], packed)
        elif not (packed := Path(source)).is_file():
            raise BadInput(f"no file is at {source}")
        try:
            _unpack(packed, unpacked)
            with open_database(unpacked) as reader:
                kind = reader.metadata().database_type
        except (*UNREADABLE, EOFError, tarfile.TarError, zlib.error) as error:
            if getattr(error, "errno", None):  # the disk's fault, not the file's
                raise
            raise BadInput("that is no whole .mmdb, .mmdb.gz or .tar.gz database") from None
        if any(word in kind.lower() for word in WITHOUT_CITIES):
            raise BadInput(f"{kind!r} has no cities; use the publisher's City database")
    return kind


def _download(urls: list[str], path: Path) -> None:
    """Saves the first URL that exists. Errors name only the host, as MaxMind's URLs hold a key."""
    for url in urls:
        try:
            with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
                if response.ok:
                    with path.open("wb") as file:
                        file.writelines(response.iter_content(1 << 20))
                    return
        except ValueError:
            raise BadInput("that is no valid http or https address") from None
        except requests.RequestException as error:
            why = type(error).__name__
            raise OSError(f"the download from {urlsplit(url).hostname} failed ({why})") from None
    raise OSError(f"{urlsplit(url).hostname} answered with status {response.status_code}")


def _unpack(packed: Path, path: Path) -> None:
    with packed.open("rb") as file, path.open("wb") as unpacked:
        if not file.peek().startswith(GZIP_START):
            shutil.copyfileobj(file, unpacked)
        elif not tarfile.is_tarfile(packed):
            shutil.copyfileobj(gzip.GzipFile(fileobj=file), unpacked)
        else:
            with tarfile.open(fileobj=file) as archive:
                for member in archive:
                    if member.name.endswith(".mmdb") and (found := archive.extractfile(member)):
                        shutil.copyfileobj(found, unpacked)
                        return
