import gzip
import tarfile
from datetime import UTC, datetime, timedelta
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from ipaddress import ip_address, ip_network
from threading import Thread

import pytest

from tests.portal.helpers.mmdb import record_of, write_mmdb
from topkcrawl.cli import main
from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.extraction.knowledge.areas import find_areas
from topkcrawl.extraction.knowledge.nearby import distance_km, nearest_area
from topkcrawl.portal import geo, geo_update
from topkcrawl.portal.geo import area_of, check_geoip, credit, visitor_address

PUNE, PARIS, TEXAN = (find_areas(name)[0] for name in ("Pune", "Paris, FR", "Paris, Texas"))
RANGE, ADDRESS = "192.0.2.0/24", "192.0.2.7"


@pytest.fixture
def config(tmp_path, monkeypatch):
    """Also points the default download at a loopback server of `tmp_path`."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monthly = f"http://127.0.0.1:{server.server_port}/{{:%Y-%m}}.mmdb.gz"
    monkeypatch.setattr(geo_update, "MONTHLY_URL", monthly)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("TOPK_GEOIP_PATH", str(tmp_path / "geo.mmdb"))
    yield Config(geoip_path=tmp_path / "geo.mmdb")
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    ("latitude", "longitude", "name"),
    [
        (18.531, 73.847, "Pune"),
        (48.887, 2.343, "Paris"),  # Montmartre
        (45.535, -122.65, "Portland"),
        (40.728, -74.078, "Jersey City"),
        (-40, -130, None),
        (float("nan"), 2, None),
        (48, 362, None),
    ],
)
def test_a_point_gives_its_city(latitude, longitude, name):
    assert getattr(nearest_area(latitude, longitude), "name", None) == name


def test_distance():
    assert distance_km(PARIS, find_areas("London, GB")[0]) == pytest.approx(344, abs=3)
    assert distance_km(PUNE, PUNE) == 0


@pytest.mark.parametrize(
    ("remote", "header", "address"),
    [
        ("198.51.100.1", ADDRESS, "198.51.100.1"),
        ("10.0.0.1", f"203.0.113.5, {ADDRESS}, 10.0.0.2", ADDRESS),
        ("::ffff:10.0.0.1", f"{ADDRESS}:4711", ADDRESS),
        ("10.0.0.1", "[2001:DB8::1]:80", "2001:db8::1"),
        ("10.0.0.1", f"{ADDRESS}, unknown", "10.0.0.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("", ADDRESS, ""),
    ],
)
def test_only_trusted_proxies_forward(remote, header, address):
    assert visitor_address(remote, header, [ip_network("10.0.0.0/8")]) == address


@pytest.mark.parametrize(
    ("record", "area"),
    [
        ({"city": {"geoname_id": PUNE.id}}, PUNE),
        (record_of(TEXAN, with_id=False), TEXAN),
        (record_of(TEXAN, with_id=False) | {"location": {}}, TEXAN),
        (record_of(PUNE) | {"city": {"geoname_id": 1, "names": {"en": "Pune (Kothrud)"}}}, PUNE),
        ({key: record_of(PARIS)[key] for key in ("country", "location")}, None),
        ({"city": "Pune", "location": {"latitude": "north", "longitude": 3}}, None),
    ],
)
def test_layouts(config, record, area):
    write_mmdb(config.geoip_path, {RANGE: record, "2001:db8::/32": record})
    assert area_of(ADDRESS, config) == area_of("2001:db8::1", config) == area
    assert area_of("198.51.100.1", config) is area_of("junk", config) is None


def test_a_missing_or_wrong_file(config, tmp_path):
    check_geoip(Config(data_dir=tmp_path))
    with pytest.raises(BadInput, match="no file"):
        check_geoip(config)
    assert area_of(ADDRESS, config) is credit(config) is None
    config.geoip_path.write_text("start,end,city")
    with pytest.raises(BadInput, match="MMDB"):
        check_geoip(config)
    assert area_of(ADDRESS, config) is None


def test_updates_are_used_at_once(config, tmp_path, capsys):
    assert main(["geo", "update"]) == 1
    today = datetime.now(UTC)
    packed = gzip.compress(write_mmdb(tmp_path / "a.mmdb", {RANGE: PUNE}).read_bytes())
    (tmp_path / f"{today - timedelta(days=today.day):%Y-%m}.mmdb.gz").write_bytes(packed)
    assert main(["geo", "update"]) == 0
    assert area_of(ADDRESS, config) == PUNE
    assert "IP Geolocation by DB-IP" in capsys.readouterr().out

    with tarfile.open(tmp_path / "b.tar.gz", "w:gz") as archive:
        archive.add(write_mmdb(tmp_path / "b.mmdb", {RANGE: PARIS}, "GeoLite2-City"), "b/b.mmdb")
    assert main(["geo", "update", str(tmp_path / "b.tar.gz")]) == 0
    assert area_of(ADDRESS, config) == PARIS
    assert "MaxMind" in credit(config)[0]

    countries = write_mmdb(tmp_path / "c.mmdb", {RANGE: PUNE}, "GeoLite2-Country").read_bytes()
    for content in (b"", b"<html>", packed[:-20], countries):
        (tmp_path / "bad").write_bytes(content)
        assert main(["geo", "update", str(tmp_path / "bad")]) == 2
        assert area_of(ADDRESS, config) == PARIS


def test_the_file_may_be_copied_over_while_it_is_in_use(config, tmp_path):
    path = write_mmdb(geo.database_path(config), {RANGE: PUNE})
    reader = geo._reader(path)
    path.write_bytes(b"")  # a file that is mapped into memory would now kill the process
    assert geo._look_up(reader, ip_address(ADDRESS)) is None
    path.write_bytes(write_mmdb(tmp_path / "new.mmdb", {RANGE: PARIS}).read_bytes())
    assert area_of(ADDRESS, config) == PARIS
