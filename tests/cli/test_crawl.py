import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.helpers import ROOT
from tests.mockserver.pages import CITIES, list_page

DEMO = {
    "rivers.html": ["Volga", "Danube", "Ural", "Dnieper", "Don", "Pechora", "Kama"],
    "moons.html": ["Ganymede", "Titan", "Callisto", "Io", "The Moon"],
    "mountains.html": [
        *("Mount Everest", "K2", "Kangchenjunga", "Lhotse"),
        *("Makalu", "Cho Oyu", "Dhaulagiri", "Manāslu"),
    ],
    "lakes.html": [
        *("Lake Superior", "Lake Huron", "Lake Michigan"),
        *("Great Bear Lake", "Great Slave Lake", "Lake Erie"),
    ],
    "walks.html": ["Heron Marsh", "Beacon Ridge", "Millpond Loop", "Larch Hollow"],
}


def test_scrapy_crawl_with_no_start_reads_the_demo_site(run, tmp_path):
    result = run("scrapy", "crawl", "topk", "-O", tmp_path / "lists.jsonl", cwd=ROOT)

    assert (result.status, result.stdout) == (0, "")
    assert "crawling the bundled demo site" in result.stderr
    records = map(json.loads, (tmp_path / "lists.jsonl").read_bytes().splitlines())
    found = {r["url"].rpartition("/")[2]: [item["name"] for item in r["items"]] for r in records}
    assert found == DEMO


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-a", "start=missing.txt"], "missing.txt: no such file"),
        (["-s", "TOPK_RENDER=sometimes"], "TOPK_RENDER must be one of"),
        (["-O", "setup.py/lists.jsonl"], "setup.py is not a folder"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(run, tmp_path, arguments, message):
    (earlier := tmp_path / "lists.jsonl").write_text("earlier")
    assert message in run("scrapy", "crawl", "topk", "-O", earlier, *arguments, cwd=ROOT).error
    assert earlier.read_text() == "earlier"


def test_with_no_output_file_a_pipe_gets_json_lines(site, run):
    site.pages = {"/": list_page()}
    (record,) = run("topkcrawl", "crawl", site.url(), env={"TOPK_RENDER": "never"}).printed
    assert [item["name"] for item in record["items"]] == CITIES


def test_a_terminal_gets_progress_tables_and_a_summary(site, environment):
    site.pages = {"/": list_page([*CITIES[:4], "Lisbon\x1b]0;x\x07"])}
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "topkcrawl", "crawl", site.url(), "-s", "TOPK_RENDER=never"]
    shown = b""
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        with suppress(OSError):  # how Linux reports the end
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)

    text = shown.decode()
    assert text.index("Crawling: 0 pages") < text.index("Zürich") < text.rindex("1 list in")
    assert "\x1b]" not in text
    assert '"format"' not in text
