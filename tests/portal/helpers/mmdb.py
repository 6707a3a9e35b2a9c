"""Writes small address databases in the publishers' layouts."""

from mmdb_writer import MMDBWriter
from netaddr import IPSet

from topkcrawl.extraction.knowledge.areas import Area


def record_of(area, *, with_id=True):
    return {
        "city": {"names": {"en": area.name}} | ({"geoname_id": area.id} if with_id else {}),
        "subdivisions": [{"names": {"en": area.state or area.state_code}}],
        "country": {"iso_code": area.country_code, "names": {"en": area.country}},
        "location": {"latitude": area.latitude, "longitude": area.longitude},
    }


def write_mmdb(path, places, kind="DBIP-City-Lite"):
    """`places` maps CIDR ranges to areas, or to whole records."""
    writer = MMDBWriter(ip_version=6, ipv4_compatible=True, database_type=kind)
    for cidr, place in places.items():
        writer.insert_network(IPSet([cidr]), record_of(place) if isinstance(place, Area) else place)
    unfinished = path.with_suffix(".new")
    writer.to_db_file(str(unfinished))
    return unfinished.replace(path)
