"""Scrapyd as the daemon runs it: closed to web pages, and gone when the daemon is."""

import os
from pathlib import Path
from threading import Thread
from typing import Any

from scrapyd import website
from scrapyd.__main__ import main
from twisted.web.pages import forbidden

from topkcrawl.schedules.local_scrapyd import delete_secrets, kill_group


class Root(website.Root):  # type: ignore[misc]
    def getChildWithDefault(self, path: bytes, request: Any) -> Any:
        """Refuses requests from web pages, which a browser that has logged in would authorise."""
        if request.getHeader("origin"):
            return forbidden()
        return super().getChildWithDefault(path, request)


def _end_with_daemon() -> None:
    os.read(0, 1)  # the daemon holds the other end, and writes nothing
    delete_secrets(Path.cwd())
    kill_group(os.getpid())


if __name__ == "__main__":
    Thread(target=_end_with_daemon, daemon=True).start()
    main()
