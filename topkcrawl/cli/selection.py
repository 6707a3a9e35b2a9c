"""The options that choose among a query's lists, which `search` and `export` share."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from topkcrawl.api.store_calls import read_selection
from topkcrawl.errors import BadInput

if TYPE_CHECKING:
    from topkcrawl.search.selection import Selection


def add_selection_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("choosing among the query's lists").add_argument
    add("--site", action="append", default=[], help="only this site's; repeatable")
    add("--exclude-site", action="append", default=[], metavar="SITE", help="not this site's")
    add("--since", metavar="WHEN", help="none written before 2025, 2025-06-01, or an age like 1y")


@contextmanager
def selecting(options: argparse.Namespace) -> Iterator["Selection"]:
    """Gives the options' selection, and reports a bad query as bad input. Needs an open store."""
    from topkcrawl.search.query import BadQuery

    try:
        yield read_selection(options.site, options.exclude_site, options.since)
    except BadQuery as error:
        raise BadInput(str(error)) from None
