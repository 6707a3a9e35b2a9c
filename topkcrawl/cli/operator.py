"""topkcrawl operator: gives an account the portal's operator pages."""

import sys
from getpass import getpass

from topkcrawl.cli import command_parser
from topkcrawl.cli.stored import opened_portal
from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.messages import printable


def main(argv: list[str]) -> int:
    parser = command_parser("operator")
    parser.add_argument("name", help="a new account's password is asked for, or read from stdin")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--revoke", action="store_true", help="make it an ordinary account again")
    instead.add_argument(
        "--reset-link",
        action="store_true",
        help="only print a link that sets any account's password",
    )
    options = parser.parse_args(argv)
    name = printable(options.name)
    with opened_portal(Config.from_environment()):
        from topkcrawl.portal.accounts.users import account_named, make_operator, reset_link

        user = account_named(name)
        if user and options.reset_link:
            print(f"To choose a new password, {user.username} opens this page of the portal:")
            print(reset_link(user))
            return 0
        if user:
            name, user.is_staff = user.username, not options.revoke
            user.save(update_fields=["is_staff"])
        elif options.revoke or options.reset_link:
            raise BadInput(f"no account is named {name!r}")
        else:
            typed = getpass() if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
            make_operator(name, typed)
    print(f"{name} is {'no longer' if options.revoke else 'now'} an operator.")
    return 0
