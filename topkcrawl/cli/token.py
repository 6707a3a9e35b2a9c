"""topkcrawl token: add, list and revoke the bearer tokens of the HTTP API."""

import argparse

from topkcrawl.cli import command_parser
from topkcrawl.cli.stored import opened_portal
from topkcrawl.config import Config
from topkcrawl.exporters.terminal import write_json_line


def main(argv: list[str]) -> int:
    options = _parse(argv)
    with opened_portal(Config.from_environment()):
        from topkcrawl.portal.http_api import tokens

        if options.action == "add":
            secret = tokens.add_token(options.name)
            print(f"The token {options.name} is shown only this once: {secret}")
        elif options.action == "revoke":
            tokens.revoke_token(options.name)
            print(f"Revoked the token {options.name}.")
        elif options.json:
            for token in tokens.list_tokens():
                write_json_line(token)
        else:
            lines = [f"{t['name']}, added {t['added_at']}" for t in tokens.list_tokens()]
            print("\n".join(lines) or "No tokens. Add one with `topkcrawl token add NAME`.")
    return 0


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = command_parser("token")
    add = parser.add_subparsers(dest="action", required=True).add_parser
    add("add", help="make a token, and print it as the last word").add_argument("name")
    add("list", help="show the tokens' names").add_argument("--json", action="store_true")
    add("revoke", help="end a token at once").add_argument("name")
    return parser.parse_args(argv)
