import json
import os
import subprocess
from contextlib import contextmanager

import pytest
import requests

from tests.helpers import BIN
from tests.helpers.records import record
from tests.mockserver.tripwire import ALLOWED
from tests.portal.helpers.running import portal

KETTLES = ["Fenwick Steel", "Dunmore Glass", "Elsby Mini"]


class Caller:
    def __init__(self, root, environment):
        self.root, self.environment = root, environment
        self.token = self.command("token", "add", "tests").split()[-1]

    def command(self, *arguments):
        command = [BIN / "topkcrawl", *arguments]
        return subprocess.check_output(command, env=self.environment, text=True)

    def send(self, method, path, token=None, **options):
        with requests.Session() as session:
            session.trust_env = False
            session.headers["Authorization"] = f"Bearer {token or self.token}"
            return session.request(method, f"{self.root}/api/v1/{path}", timeout=120, **options)

    def get(self, path, **parameters):
        return self.send("GET", path, params=parameters)

    def post(self, path, **fields):
        return self.send("POST", path, json=fields)


@contextmanager
def served(folder, *options, **settings):
    """A portal whose guard lets only the `allowed` site through, with two lists of kettles."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TOPK_")} | {
        "TOPK_DATA_DIR": str(folder),
        "TOPK_SEARCH_MODEL": "none",
        "TOPK_RENDER": "never",
        "TOPK_ALLOWED_NETWORKS": ALLOWED,
        "no_proxy": "*",
    }
    about = {"title": "The 3 Best Kettles", "concept": "Kettles", "k": 3}
    versions = [("a", 1, KETTLES), ("a", 2, KETTLES[::-1]), ("b", 1, KETTLES)]
    records = [
        record(n, url=f"https://{site}.test/", day=day, **about) for site, day, n in versions
    ]
    (folder / "lists.jsonl").write_text("\n".join(map(json.dumps, records)))
    with portal(environment | settings, *options) as (root, _):
        caller = Caller(root, environment | settings)
        caller.command("import", folder / "lists.jsonl")
        yield caller


@pytest.fixture(scope="package")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    (cookies := folder / "cookies.txt").write_text(f"{ALLOWED}\tFALSE\t/\tFALSE\t0\tid\t1")
    with served(folder, "--no-bots", TOPK_COOKIES=str(cookies)) as caller:
        yield caller
