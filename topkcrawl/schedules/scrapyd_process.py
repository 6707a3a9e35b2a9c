"""The web root of the daemon's own Scrapyd, which is closed to web pages."""

from typing import Any

from scrapyd import website
from twisted.web.pages import forbidden


class Root(website.Root):  # type: ignore[misc]
    def getChildWithDefault(self, path: bytes, request: Any) -> Any:
        """Refuses requests from web pages, which a browser that has logged in would authorise."""
        if request.getHeader("origin"):
            return forbidden()
        return super().getChildWithDefault(path, request)
