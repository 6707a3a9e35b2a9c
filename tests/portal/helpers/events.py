"""Calls a seed module's functions in a process of their own, on the portal's store."""

import json
import os
import subprocess
import sys

from tests.helpers import ROOT
from topkcrawl.store.database import open_store


def happen_in(module, environment, *events):
    """Each event is the name of one of the module's functions, and its arguments."""
    command = [sys.executable, "-m", module, json.dumps(events)]
    subprocess.run(command, env=environment, cwd=ROOT, check=True)


def play(functions):
    """The module's side. Without events, it seeds the store."""
    open_store(os.environ["TOPK_DATABASE_URL"])
    for name, *arguments in json.loads(sys.argv[1]) if sys.argv[1:] else [["seed"]]:
        functions[name](*arguments)
