"""The real portal in a process of its own, and a visitor who keeps cookies."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from queue import Queue
from threading import Thread

import requests

PASSWORD = "a long and odd phrase"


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
