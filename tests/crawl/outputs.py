"""Reads what a crawl wrote, and what it says that it could not."""

import json
import re
from pathlib import Path

from tests.mockserver.faults import wait_until

FULL = Path("/dev/full")


def lists_in(*paths):
    records = [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]
    return sorted((record["url"], len(record["items"])) for record in records)


def lists_in_table(table):
    return sorted(table.groupby("list_url").size().items())


def wait_for_lines(path, count):
    wait_until(lambda: path.exists() and path.read_bytes().count(b"\n") >= count)


def urls(text):
    return sorted(json.loads(line)["url"] for line in text.splitlines())


def missing(result):
    lines = re.findall(r"^Missing from (.+): (\d+) lists? \(", result.stderr, re.MULTILINE)
    return {output: int(count) for output, count in lines}
