"""Reads the examples on a page of the manual, and runs them as a reader would.

A fenced block's kind says what is done with it:

- `console`: each `$` line runs in one shell, on a terminal. It must succeed, and print the lines
  below it. `...` stands for any text, and times may differ. Of a command that ends in `&`, only the
  first line of output is awaited.
- `python`: the page's blocks run as one program, after its commands. They must print its `text`
  blocks.
- Any other kind, such as `sh`, is not run here: it needs a real site, a service or a person.
"""

import os
import pty
import re
import select
import shlex
import signal
import socket
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from tests.helpers import ROOT

PORTS = re.compile(r"\b880[01]\b")  # the practice site's, and a portal's
VARYING = re.compile(r"\d{4}-\d\d-\d\d[ T][\d:]+|in [\d.]+ s|\(\d+ rendered\)")
ERASED_PROGRESS = re.compile(r".*\r\x1b\[K")
STATUS = re.compile(r"@@ status (\d+)\n")


class Step(NamedTuple):
    command: str
    output: str


def blocks(page, kind, section=None):
    """The code of a page's blocks of one kind, or only of those under one heading."""
    text = (ROOT / page).read_text("utf-8")
    if section:
        text = text.split(f"\n## {section}\n")[1].split("\n## ")[0]
    return [t.content for t in MarkdownIt().parse(text) if t.type == "fence" and t.info == kind]


def steps(page, section=None):
    """A page's commands and then its Python program, each with the output that the page shows."""
    session = "".join(blocks(page, "console", section))
    found = [Step(*part.split("\n", 1)) for part in re.split(r"(?m)^\$ ", session)[1:]]
    if program := "".join(blocks(page, "python", section)):
        found.append(Step(f"python -c {shlex.quote(program)}", "".join(blocks(page, "text"))))
    return found


def check(steps, folder, environment):
    """Runs the steps in a folder that stands in for a clone, and compares what each prints."""
    for name in ("docs", "topkcrawl"):
        (folder / name).symlink_to(ROOT / name)
    free = defaultdict(_free_port)
    script = PORTS.sub(lambda port: free[port[0]], "".join(_script(s.command) for s in steps))
    *results, _ = STATUS.split(_run_on_terminal(script, folder, environment))
    for step, output, status in zip(steps, results[::2], results[1::2], strict=True):
        shown = PORTS.sub(lambda port: free[port[0]], step.output)
        assert status == "0", f"$ {step.command}\n{output}"
        assert matches(shown, output), f"$ {step.command}\n{output}\nThe page shows:\n{shown}"


def matches(shown, printed):
    pattern = ".*".join(re.escape(_steady(part)) for part in shown.split("..."))
    return re.fullmatch(pattern, _steady(printed)) is not None


def _steady(text):
    return " ".join(VARYING.sub("", text).split())


def _script(command):
    if command.endswith("&"):
        command = f'log=$(mktemp -p .); {command[:-1]} >"$log" 2>&1 &\n'
        command += 'until grep -m1 . "$log"; do kill -0 $! || break; sleep 0.05; done'
    return f'{command}\necho "@@ status $?"\n'


def _run_on_terminal(script, folder, environment):
    path = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    reader, terminal = pty.openpty()
    output = b""
    with subprocess.Popen(
        ["bash", "-c", f"{script}jobs -p | xargs -r kill; wait"],
        stdin=subprocess.DEVNULL,
        stdout=terminal,
        stderr=terminal,
        cwd=folder,
        env=environment | {"PATH": path, "TERM": "dumb", "COLUMNS": "100"},
        start_new_session=True,
    ) as shell:
        os.close(terminal)
        try:
            with suppress(OSError):  # how Linux reports that the terminal was closed
                while select.select([reader], [], [], 180)[0] and (chunk := os.read(reader, 4096)):
                    output += chunk
        finally:
            os.close(reader)
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    return ERASED_PROGRESS.sub("", output.decode().replace("\r\n", "\n"))


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return str(probe.getsockname()[1])
