"""Starts and ends the daemon's own Scrapyd."""

import os
import shutil
import socket
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from time import monotonic

from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.files.private import private_file, private_folder
from topkcrawl.processes import Child, Parent
from topkcrawl.schedules.nodes import Node, NodeDown, given_nodes, job_environment
from topkcrawl.schedules.password import (
    HOST,
    NETRC,
    USER,
    new_password,
    save_password,
    scrapyd_folder,
)

START_SECONDS = 120
MAX_PORT = 65535
CONFIGURATION_FILE = "scrapy.cfg"
CONFIGURATION = """\
[scrapyd]
bind_address = {host}
http_port = {port}
unix_socket_path =
username = {user}
password = {password}
webroot = topkcrawl.schedules.scrapyd_process.Root
poll_interval = 0.5
eggs_dir = eggs
dbs_dir = dbs
logs_dir = logs
items_dir =
jobs_dir =
jobs_to_keep = 200
"""


class LocalScrapyd:
    def __init__(self, port: int, config: Config) -> None:
        self.port = _free(port)
        self.folder = scrapyd_folder(config, self.port)
        self.log = self.folder / "scrapyd.log"
        self.environment = job_environment(config)
        self.password = new_password()
        self.node: Node = given_nodes([f"{USER}:{self.password}@{HOST}:{self.port}"], config)[0]
        self.process: Child | None = None

    @property
    def is_alive(self) -> bool:
        return self.process is not None and self.process.is_running

    def start(self, is_ending: Event) -> None:
        """Returns when the project is deployed, or `is_ending` is set."""
        self.stop()
        private_folder(self.folder.parent)  # with what Scrapyds on other ports have left
        private_folder(self.folder)
        private_file(self.log)
        save_password(self.folder, self.password)
        # Scrapyd reads a file of this name last, so no scrapyd.conf elsewhere can open it up.
        private_file(self.folder / CONFIGURATION_FILE).write_text(
            CONFIGURATION.format(host=HOST, port=self.port, user=USER, password=self.password)
        )
        self.process = Child(_serve, self.log, environment=self.environment, folder=self.folder)
        deadline = monotonic() + START_SECONDS
        while not is_ending.wait(0.1):
            if not self.is_alive or monotonic() > deadline:
                raise OSError(f"Scrapyd did not start; see {self.log}")
            with suppress(NodeDown):
                self.node.load()
                break
        try:
            if not is_ending.is_set():
                self.node.deploy()
        except NodeDown as error:
            raise OSError(f"could not deploy: {error}") from None

    def stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process = None
        delete_secrets(self.folder)


def delete_secrets(folder: Path) -> None:
    """Deletes a Scrapyd's password, its eggs, which name the store, and its queue of jobs."""
    for name in ("eggs", "dbs"):
        shutil.rmtree(folder / name, ignore_errors=True)
    for name in (CONFIGURATION_FILE, NETRC):
        with suppress(OSError):
            (folder / name).unlink()


def _serve(parent: Parent, log: Path) -> None:
    """Runs Scrapyd in the child, and deletes its secrets if the daemon is killed."""
    from scrapyd.__main__ import main

    def clean_up() -> None:
        parent.is_gone.wait()
        delete_secrets(Path.cwd())

    Thread(target=clean_up, daemon=True).start()
    sys.argv = ["scrapyd", "--pidfile=", f"--logfile={log}"]
    main()


def _free(port: int) -> int:
    if not 0 <= port <= MAX_PORT:
        raise BadInput(f"--port must be from 0 to 65535, not {port}")
    try:
        with socket.create_server((HOST, port)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise OSError(f"cannot listen on port {port}: {cause}; choose another --port") from None
