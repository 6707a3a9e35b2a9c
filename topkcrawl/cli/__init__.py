"""The topkcrawl program. To add a command, write a module with `main(argv) -> int` and list it."""

import argparse
import gc
import os
import sys
from importlib import import_module
from types import ModuleType
from typing import Any

from topkcrawl.errors import BadInput, print_error
from topkcrawl.exporters.terminal import abandon_standard_output
from topkcrawl.messages import printable

# Only the chosen command's module is imported.
COMMANDS = {
    "crawl": "crawl sites for ranked lists, as `scrapy crawl topk` does",
    "explain": "write a report of why a page gives its list, or none",
    "export": "write lists from JSON lines or the store as CSV, Parquet, Excel, Markdown or HTML",
    "extract": "read the lists in saved pages, WARC files, folders or URLs",
    "import": "load lists from JSON lines into the store",
    "search": "find stored lists by what they rank, or by an item's name",
    "item": "show where an item stands: its lists and ranks, rivals, prices and history",
    "title": "read titles from standard input into k, concept, criterion, time and location",
    "changes": "show what was added, removed, moved or changed in the stored lists",
    "alert": "add, list, remove, test and send alerts of changes, by mail, chat or webhook",
    "knowledge": "write the (concept, instance) pairs on which several sites' stored lists agree",
    "remove": "delete the stored lists at an address, with their history",
    "prune": "drop old versions of the stored lists, and retired entries",
    "schedule": "add, list, remove and run crawls that repeat",
    "client": "add, list, remove and poll local organisations' sites, and show their entries",
    "daemon": "poll the clients, and run the schedules on a Scrapyd of its own or on given nodes",
    "serve": "run the web portal, with the bots",
    "operator": "make an account an operator of the portal",
    "token": "add, list and revoke the tokens of the portal's HTTP API",
    "mcp": "give an assistant tools that read pages and search the store, over MCP",
    "geo": "install the database that gives a portal visitor's area from their address",
    "train": "learn the models from a folder of labelled pages",
    "evaluate": "measure accuracy on labelled pages, cross-validated by site",
}


def command_parser(name: str) -> argparse.ArgumentParser:
    summary = COMMANDS[name]
    description = f"{summary[0].upper()}{summary[1:]}."
    return argparse.ArgumentParser(prog=f"topkcrawl {name}", description=description)


def print_fields(heading: str, fields: dict[str, Any]) -> None:
    """Prints a heading, and below it each field that has a value, in two columns."""
    width = max(map(len, fields))
    lines = (f"  {name:<{width}} {printable(text)}" for name, text in fields.items() if text)
    print(heading, *lines, "", sep="\n")


def main(argv: list[str] | None = None) -> int:
    is_own_process = argv is None  # else it is a caller's
    load = _import_for_good if is_own_process else import_module
    argv = sys.argv[1:] if argv is None else argv
    command = _choose(argv[:1])
    if command == "extract" and is_own_process:
        # numpy would start a thread for each core, at a cost, and a page has no work for them.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        status: int = load(f"{__name__}.{command}").main(argv[1:])
    except BadInput as error:
        print_error(error)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as after `| head`
        abandon_standard_output()
        return 0
    except OSError as error:
        print_error(error)
        return 1
    return status


def _import_for_good(name: str) -> ModuleType:
    """Imports a module, and spares the garbage collector from ever searching what that loads."""
    gc.disable()
    try:
        return import_module(name)
    finally:
        gc.freeze()
        gc.enable()


def _choose(argv: list[str]) -> str:
    parser = argparse.ArgumentParser(
        prog="topkcrawl", description="Turn top-k pages into ranked lists and tables."
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    chosen = parser.parse_args(argv)
    if chosen.version:
        from importlib.metadata import version

        print(f"topkcrawl {version('topkcrawl')}")
        parser.exit()
    if not chosen.command:
        parser.print_help(sys.stderr)
        parser.exit(2)
    return str(chosen.command)
