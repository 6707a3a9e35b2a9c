"""Finds a visitor's area from their network address, in a provider's MMDB database."""

import logging
import re
from collections.abc import Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from pathlib import Path
from typing import Any

from maxminddb import MODE_FILE, InvalidDatabaseError, Reader, open_database

from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.extraction.knowledge.areas import Area, area_by_id, find_areas
from topkcrawl.extraction.knowledge.nearby import distance_km, nearest_area

logger = logging.getLogger(__name__)

FILE_NAME = "geoip.mmdb"
SAME_CITY_KM = 30
WIDER_PLACES = ("subdivisions", "country", "registered_country", "represented_country", "continent")
WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([^:]+):\d+")
UNREADABLE = (OSError, ValueError, TypeError, InvalidDatabaseError)
CREDITS = {  # by the start of a database's type
    "dbip": ("IP Geolocation by DB-IP", "https://db-ip.com"),
    "geolite2": (
        "This product includes GeoLite2 data created by MaxMind",
        "https://www.maxmind.com",
    ),
}


def visitor_address(
    remote: str, forwarded_for: str, trusted: Sequence[IPv4Network | IPv6Network]
) -> str:
    """The visitor's address: the rightmost one in X-Forwarded-For that is no trusted proxy."""
    if (address := _address(remote)) is None:
        return ""
    for hop in reversed(forwarded_for.split(",")):
        if not any(address in network for network in trusted) or not (earlier := _address(hop)):
            break
        address = earlier
    return str(address)


def area_of(address: str, config: Config) -> Area | None:
    reader, parsed = _reader(database_path(config)), _address(address)
    return _look_up(reader, parsed) if reader and parsed else None


def credit(config: Config) -> tuple[str, str] | None:
    """The text and link that the database's licence asks a page to show."""
    reader = _reader(database_path(config))
    kind = reader.metadata().database_type.lower() if reader else ""
    return next((credit for start, credit in CREDITS.items() if kind.startswith(start)), None)


def database_path(config: Config) -> Path:
    return config.geoip_path or config.data_folder() / FILE_NAME


def check_geoip(config: Config) -> None:
    """Raises BadInput if TOPK_GEOIP_PATH is set and names no readable database."""
    if path := config.geoip_path:
        if not path.is_file():
            raise BadInput(f"TOPK_GEOIP_PATH: no file is at {path}; see `topkcrawl geo update`")
        try:
            open_database(path).close()
        except UNREADABLE:
            raise BadInput(f"TOPK_GEOIP_PATH: {path} cannot be read as an MMDB file") from None


def _address(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    if match := WITH_PORT.fullmatch(text):
        text = match[1] or match[2]
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _reader(path: Path) -> Reader | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return _opened(path, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=1)
def _opened(path: Path, edition: tuple[int, int, int]) -> Reader | None:
    """Opens the database. `edition` is in the cache's key, so that a new file is opened anew."""
    try:
        # Not mapped into memory, where a copy over the file would crash the process.
        return open_database(path, MODE_FILE)
    except UNREADABLE:
        logger.warning("%s cannot be read as an MMDB file, so no address gives an area", path)
        return None


@lru_cache(maxsize=4096)
def _look_up(reader: Reader, address: IPv4Address | IPv6Address) -> Area | None:
    try:
        return _area_in(reader.get(address))
    except UNREADABLE:  # as for an IPv6 address in an IPv4 database
        return None


def _area_in(record: Any) -> Area | None:
    city, state = _field(record, "city"), _field(record, "subdivisions", 0)
    has_city = _field(city, "geoname_id") or _field(city, "names", "en")
    if not has_city and any(_field(record, name) for name in WIDER_PLACES):
        return None  # its coordinates are only the middle of a country or state
    if (known := _field(city, "geoname_id")) and (area := area_by_id(int(known))):
        return area
    latitude, longitude = (_field(record, "location", name) for name in ("latitude", "longitude"))
    name, country = str(_field(city, "names", "en") or ""), _field(record, "country")
    # Brackets hold part of a name, "Halle (Saale)", or DB-IP's district, "Pune (Kothrud)".
    named = _areas_named(name, state, country) or _areas_named(
        name.partition("(")[0], state, country
    )
    if latitude is None or longitude is None:
        return next(iter(named), None)
    if not (near := nearest_area(float(latitude), float(longitude))):
        return None
    # A city's outskirts can be nearer to a village than to its centre.
    cities = [area for area in named if distance_km(area, near) <= SAME_CITY_KM]
    return max([near, *cities], key=lambda area: area.population)


def _areas_named(name: str, state: Any, country: Any) -> list[Area]:
    if not name:
        return []
    within = _field(country, "iso_code") or _field(country, "names", "en") or ""
    for region in filter(None, [_field(state, "names", "en"), _field(state, "iso_code")]):
        if areas := find_areas(f"{name}, {region}, {within}"):
            return areas
    areas = find_areas(f"{name}, {within}")
    return [] if areas[1:] else areas


def _field(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
