"""Reads what a crawl wrote, and what it says that it could not."""

import json
import re
from pathlib import Path

from tests.helpers.waiting import wait_for

FULL = Path("/dev/full")


def records_in(path):
    """The lines of a JSON-lines file; none if it does not exist yet."""
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def lists_in(*paths):
    records = [record for path in paths for record in records_in(path)]
    return sorted((record["url"], len(record["items"])) for record in records)


def lists_in_table(table):
    return sorted(table.groupby("list_url").size().items())


def wait_for_lines(path, count):
    wait_for(lambda: path.exists() and path.read_bytes().count(b"\n") >= count)


def urls(text):
    return sorted(json.loads(line)["url"] for line in text.splitlines())


def missing(result):
    lines = re.findall(r"^Missing from (.+): (\d+) lists? \(", result.stderr, re.MULTILINE)
    return {output: int(count) for output, count in lines}
