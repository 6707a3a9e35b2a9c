"""Runs programs as a user does, and holds what they gave."""

import json
import os
import signal
import subprocess
from dataclasses import dataclass, field

from tests.helpers import BIN, ROOT
from tests.helpers.forking import run_forked

TIMEOUT = 180
QUICK = {"TOPK_RENDER": "never", "DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": 0}


@dataclass
class CommandResult:
    status: int
    stdout: str
    stderr: str
    records: list = field(default_factory=list)
    stats: dict = field(default_factory=dict)

    @property
    def printed(self):
        return [json.loads(line) for line in self.stdout.splitlines()]

    @property
    def error(self):
        """The one line of a run that failed."""
        assert self.status != 0
        (line,) = self.stderr.splitlines()
        return line

    def counts(self, group):
        prefix = f"topk/{group}/"
        return {k.removeprefix(prefix): v for k, v in self.stats.items() if k.startswith(prefix)}


class Running:
    """A crawl under way, in a process group of its own as in a terminal."""

    def __init__(self, command, **options):
        self.process = subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, start_new_session=True, **options
        )
        self.stderr = ""

    def press_ctrl_c(self):
        os.killpg(self.process.pid, signal.SIGINT)

    def wait_for(self, words):
        while words not in self.stderr:
            line = self.process.stderr.readline()
            assert line, self.stderr
            self.stderr += line

    def finish(self):
        stdout, stderr = self.process.communicate(timeout=TIMEOUT)
        self.stderr += stderr
        assert "Traceback" not in self.stderr, self.stderr
        return CommandResult(self.process.returncode, stdout, self.stderr)


def run_program(program, arguments, stdin, cwd, env):
    """Runs a program of this virtual environment, and fails if it prints a traceback."""
    arguments = list(map(str, arguments))
    if program == "topkcrawl" and not _changes_interpreter(env):
        status, stdout, stderr = run_forked(arguments, stdin, cwd, env, TIMEOUT)
    else:
        command = [BIN / program, *arguments]
        done = subprocess.run(
            command, input=stdin, capture_output=True, cwd=cwd, env=env, timeout=TIMEOUT
        )
        status, stdout, stderr = done.returncode, done.stdout, done.stderr
    result = CommandResult(status, stdout.decode(), stderr.decode())
    assert "Traceback" not in result.stderr, result.stderr
    return result


def crawl_options(**given):
    """Keywords in capitals become -s settings, and the others -a arguments."""
    pairs = (("-s" if name.isupper() else "-a", f"{name}={given[name]}") for name in given)
    return [part for pair in pairs for part in pair]


def _changes_interpreter(env):
    """Whether the environment sets something that Python reads only as it starts."""
    changed = env.items() - os.environ.items() - {("PYTHONPATH", str(ROOT))}
    return any(name.startswith(("PYTHON", "LANG", "LC_", "TZ", "TMPDIR")) for name, _ in changed)
