"""topkcrawl geo update: installs the database that gives a visitor's area."""

from topkcrawl import extras
from topkcrawl.cli import command_parser
from topkcrawl.config import Config
from topkcrawl.messages import printable


def main(argv: list[str]) -> int:
    parser = command_parser("geo")
    parser.add_argument("action", choices=["update"], help="install or replace the database")
    parser.add_argument(
        "source",
        nargs="?",
        metavar="FILE|URL",
        help="a .mmdb, .mmdb.gz or .tar.gz (default: the latest DB-IP City Lite, from DB-IP)",
    )
    options = parser.parse_args(argv)
    extras.require("server")
    from topkcrawl.portal.geo import credit, database_path
    from topkcrawl.portal.geo_update import install

    config = Config.from_environment()
    kind = install(options.source, database_path(config))
    print(f"Installed {printable(kind)} at {database_path(config)}.")
    if asked := credit(config):
        print('Its licence asks for this credit, which the portal shows: "{}", {}'.format(*asked))
    else:
        print("Its publisher is not known: see what credit its licence asks for.")
    return 0
