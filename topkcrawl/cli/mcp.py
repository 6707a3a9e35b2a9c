"""topkcrawl mcp: serves an assistant on standard input and output."""

from topkcrawl.cli import command_parser
from topkcrawl.crawl.config_checks import checked_config
from topkcrawl.extras import require


def main(argv: list[str]) -> int:
    command_parser("mcp").parse_args(argv)
    require("mcp")
    checked_config()
    from topkcrawl.api.mcp_server import server

    server.run()
    return 0
