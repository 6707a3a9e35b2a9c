"""A `requests` session that keeps to a policy, for downloads outside a crawl."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from requests import ConnectionError, PreparedRequest, Response, Session
from requests.adapters import HTTPAdapter
from requests.utils import select_proxy

from topkcrawl.network.addresses import Address
from topkcrawl.network.policy import Policy
from topkcrawl.urls import DEFAULT_PORTS


def guarded_session(policy: Policy) -> Session:
    """A session whose requests and redirects raise PrivateAddress if refused. For one thread."""
    session = Session()
    if policy.mode != "off":
        for scheme in DEFAULT_PORTS:
            session.mount(f"{scheme}://", GuardedAdapter(policy))
    return session


class GuardedAdapter(HTTPAdapter):
    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.policy = policy
        self.address: Address | None = None  # where the request being sent goes, if not to a proxy

    def send(self, request: PreparedRequest, **options: Any) -> Response:  # type: ignore[override]
        url = request.url or ""
        if self.policy.mode == "auto" and select_proxy(url, options["proxies"]):
            self.policy.check(url)
            self.address = None
            return super().send(request, **options)
        parts = urlsplit(url)
        port = parts.port or DEFAULT_PORTS[parts.scheme]
        try:
            *others, last = self.policy.resolve(parts.hostname or "", port)
        except OSError as error:
            raise ConnectionError(error) from error
        for address in others:
            with suppress(ConnectionError):
                return self._send_to(address, request, options)
        return self._send_to(last, request, options)

    def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
        """Connect to the address that was checked, and verify the certificate by the name."""
        server, pool = super().build_connection_pool_key_attributes(*arguments, **options)
        if not self.address:
            return server, pool
        name = {"server_hostname": server["host"]} if server["scheme"] == "https" else {}
        return {**server, "host": str(self.address)}, {**pool, **name}

    def _send_to(
        self, address: Address, request: PreparedRequest, options: dict[str, Any]
    ) -> Response:
        self.address = address
        request = request.copy()  # or a redirect would keep this header
        request.headers["Host"] = urlsplit(request.url or "").netloc.rpartition("@")[2]
        options["proxies"] = {}
        return super().send(request, **options)
