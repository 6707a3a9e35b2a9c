"""Leaves the browser one way out: the checking proxy."""

import re
from typing import Any

from topkcrawl.crawl.guard.proxy import HOST, CheckingProxy

FLAGS = (
    # Chromium looks up no name. That also shuts in whatever was not given the checking proxy,
    # such as its own background requests, since this proxy cannot be found.
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
    "--proxy-server=socks5://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    # UDP would pass the proxy by. The headless shell reads the second spelling.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)
RIVAL_FLAG = re.compile(r"--?(no-proxy-server|proxy-|host-(resolver-)?rules)")


def confine(config: Any, proxy: CheckingProxy) -> dict[str, Any]:
    """Changes the browser provider's `config`, and returns the options for each context."""
    # Any other browser would not take the flags.
    config.cdp_url = config.connect_url = None
    config.browser_type_name = "chromium"
    options = config.launch_options
    options.pop("proxy", None)
    options["args"] = confining(options["args"])
    return context_options(proxy)


def confining(flags: list[str]) -> list[str]:
    return [*(flag for flag in flags if not RIVAL_FLAG.match(flag)), *FLAGS]


def context_options(proxy: CheckingProxy) -> dict[str, Any]:
    # Playwright's own fetches follow this too. Chromium would exempt loopback and link-local.
    return {"proxy": {"server": proxy.url, "bypass": "<-loopback>"}}
