"""Launches Chromium with its sandbox, and says which pages may be rendered where that fails."""

import os
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Browser, Error
from scrapy.http import Response

from topkcrawl.network.addresses import literal_address

OPTION = "chromium_sandbox"  # without it, Playwright passes --no-sandbox
NO_SANDBOX = (
    "Chromium's sandbox cannot start, so only saved and loopback pages are rendered. "
    "It needs unprivileged user namespaces, which containers and Ubuntu often forbid: "
    "allow them, or set TOPK_BROWSER_PATH to a Chrome or Chromium that has a setuid sandbox. "
    "To render without it at your own risk, set TOPK_BROWSER_ARGS='[\"--no-sandbox\"]'"
)


class NoSandbox(Exception):
    """The page is from another machine, and the browser runs without its sandbox."""


class Sandbox:
    """Whether the sandbox works, as the first launch of a browser shows."""

    def __init__(self) -> None:
        self.is_missing = False
        self._has_launched = False

    async def launch(
        self, options: dict[str, Any], launch: Callable[[], Awaitable[Browser]]
    ) -> Browser:
        """Launch with the sandbox, or else without. `launch` must read `options` on each call."""
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root
        options.setdefault(OPTION, not is_root and "--no-sandbox" not in options.get("args", ()))
        try:
            browser = await launch()
        except Error:
            if self._has_launched or not options[OPTION]:
                raise
            # Systems word the failure in many ways, so the test is whether it starts without.
            options[OPTION] = False
            try:
                browser = await launch()
                self.is_missing = True
            finally:
                options[OPTION] = not self.is_missing
        self._has_launched = True
        return browser

    def check(self, page: Response) -> None:
        """Raise NoSandbox for a page from another machine, if the sandbox did not start."""
        if self.is_missing and not _is_local(page):
            raise NoSandbox(NO_SANDBOX)


def _is_local(page: Response) -> bool:
    if page.url.startswith("file:"):
        return True
    address = literal_address(urlsplit(page.url).hostname or "")
    # Through a proxy, the address of a response is the proxy's.
    if not address and page.request and not page.request.meta.get("proxy"):
        address = page.ip_address
    return bool(address and address.is_loopback)
