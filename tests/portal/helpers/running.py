"""The real portal in a process of its own, and a visitor who keeps cookies."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from queue import Queue
from threading import Thread

import requests

from tests.helpers import LOOPBACK_ONLY, ROOT
from tests.portal.helpers.mmdb import write_mmdb
from topkcrawl.extraction.knowledge.areas import find_areas

PASSWORD = "a long and odd phrase"
PUNE, TEXAS, FRANCE = "192.0.2.1", "198.51.100.1", "203.0.113.1"
PLACES = {PUNE: "Pune", TEXAS: "Paris, Texas", FRANCE: "Paris, FR"}


def seeded(folder, seed="tests.portal.helpers.seed", **settings):
    """The environment of a portal whose store the module `seed` fills. Its operator is "boss"."""
    write_mmdb(folder / "c.mmdb", {f"{ip}/32": find_areas(name)[0] for ip, name in PLACES.items()})
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TOPK_")} | {
        "TOPK_DATA_DIR": str(folder),
        "TOPK_DATABASE_URL": f"sqlite:///{folder}/store.db",
        "TOPK_GEOIP_PATH": str(folder / "c.mmdb"),
        "TOPK_TRUSTED_PROXIES": "127.0.0.1",
        "TOPK_SEARCH_MODEL": "none",
        "TOPK_BROWSER_ARGS": LOOPBACK_ONLY,
        "no_proxy": "127.0.0.1,localhost",
    }
    if browser := os.environ.get("TOPK_BROWSER_PATH"):
        environment["TOPK_BROWSER_PATH"] = browser
    environment |= settings
    for module in ([seed], ["topkcrawl", "operator", "boss"]):
        command = [sys.executable, "-m", *module]
        subprocess.run(command, input=PASSWORD.encode(), env=environment, cwd=ROOT, check=True)
    return environment


@contextmanager
def portal(environment, *options):
    """Yields its address, and a queue of the lines that it prints later."""
    command = [sys.executable, "-m", "topkcrawl", "serve", "--port", "0", *options]
    server = subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    try:
        start = ""
        while not (ready := re.search(r"The portal is at (\S+)/", start)):
            line = server.stdout.readline()
            assert line, start
            start += line
        lines = Queue()
        (reader := Thread(target=lambda: [*map(lines.put, server.stdout)], daemon=True)).start()
        yield ready[1], lines
    finally:
        server.send_signal(signal.SIGTERM)
        status = server.wait(30)
    reader.join(10)
    output = start + "".join(lines.queue)
    assert (status, "Traceback" in output) == (0, False), output


def printed(lines, pattern):
    """Waits for the next of the portal's lines that has it, and returns the match."""
    while not (found := re.search(pattern, lines.get(timeout=60))):
        pass
    return found[0]


class Person:
    def __init__(self, root, address=None):
        self.root, self.session = root, requests.Session()
        self.session.trust_env = False
        if address:
            self.session.headers["X-Forwarded-For"] = address

    def get(self, path, **options):
        return self.session.get(self.root + path.removeprefix(self.root), timeout=30, **options)

    def post(self, path, **fields):
        self.get("/login")
        fields["csrfmiddlewaretoken"] = self.session.cookies["csrftoken"]
        return self.session.post(self.root + path.removeprefix(self.root), fields, timeout=30)

    def sign_up(self, name, **fields):
        self.post("/signup", username=name, password1=PASSWORD, password2=PASSWORD, **fields)
        assert self.get("/sites.json").ok
        return self

    def log_in(self, name, password=PASSWORD):
        return self.post("/login", username=name, password=password)
