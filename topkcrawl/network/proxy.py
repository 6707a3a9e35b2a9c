"""A SOCKS5 proxy on loopback (RFC 1928) that connects to permitted addresses alone."""

import asyncio
import socket
from asyncio import StreamReader, StreamWriter
from collections.abc import Callable
from contextlib import closing, suppress
from ipaddress import ip_address

from topkcrawl.network.addresses import PrivateAddress
from topkcrawl.network.policy import Policy

HOST = "127.0.0.1"
VERSION, NO_AUTHENTICATION, CONNECT = 5, 0, 1
IPV4, NAME, IPV6 = 1, 3, 4
SUCCEEDED, NOT_ALLOWED, UNREACHABLE = 0, 2, 4
GREETING_SECONDS = 10
NEXT_ADDRESS_SECONDS = 5
CHUNK_BYTES = 64 * 1024


class CheckingProxy:
    def __init__(self, policy: Policy, on_refusal: Callable[[PrivateAddress], None]) -> None:
        """Start serving in the running loop. The port is open at once, so no client is refused."""
        self.policy, self.on_refusal = policy, on_refusal
        listener = socket.create_server((HOST, 0))
        self.url = f"socks5://{HOST}:{listener.getsockname()[1]}"
        self._server = asyncio.create_task(asyncio.start_server(self._accept, sock=listener))
        self._clients: set[asyncio.Task[None]] = set()

    async def close(self) -> None:
        (await self._server).close()
        for client in self._clients:
            client.cancel()
        await asyncio.gather(*self._clients, return_exceptions=True)

    def _accept(self, reader: StreamReader, writer: StreamWriter) -> None:
        client = asyncio.create_task(self._serve(reader, writer))
        self._clients.add(client)
        client.add_done_callback(self._clients.discard)

    async def _serve(self, reader: StreamReader, writer: StreamWriter) -> None:
        with closing(writer), suppress(OSError, EOFError, ValueError):
            async with asyncio.timeout(GREETING_SECONDS):
                host, port = await _read_destination(reader, writer)
            try:
                site_reader, site_writer = await self._connect(host, port)
            except PrivateAddress as refusal:
                self.on_refusal(refusal)
                _reply(writer, NOT_ALLOWED)
            except OSError:
                _reply(writer, UNREACHABLE)
            else:
                _reply(writer, SUCCEEDED)
                await asyncio.gather(_relay(reader, site_writer), _relay(site_reader, writer))

    async def _connect(self, host: str, port: int) -> tuple[StreamReader, StreamWriter]:
        *others, last = await asyncio.to_thread(self.policy.resolve, host, port)
        for address in others:
            with suppress(OSError):
                async with asyncio.timeout(NEXT_ADDRESS_SECONDS):
                    return await asyncio.open_connection(str(address), port)
        return await asyncio.open_connection(str(last), port)


async def _read_destination(reader: StreamReader, writer: StreamWriter) -> tuple[str, int]:
    version, methods = await reader.readexactly(2)
    if version != VERSION:
        raise ValueError("not SOCKS5")
    await reader.readexactly(methods)
    writer.write(bytes([VERSION, NO_AUTHENTICATION]))
    _, command, _, kind = await reader.readexactly(4)
    if command != CONNECT or kind not in (IPV4, NAME, IPV6):
        raise ValueError("not a request for a TCP connection")
    if kind == NAME:
        (length,) = await reader.readexactly(1)
        host = (await reader.readexactly(length)).decode("ascii")
    else:
        host = str(ip_address(await reader.readexactly(4 if kind == IPV4 else 16)))
    return host, int.from_bytes(await reader.readexactly(2))


def _reply(writer: StreamWriter, outcome: int) -> None:
    writer.write(bytes([VERSION, outcome, 0, IPV4]) + bytes(6))  # with no bound address or port


async def _relay(source: StreamReader, sink: StreamWriter) -> None:
    with closing(sink), suppress(OSError):
        while chunk := await source.read(CHUNK_BYTES):
            sink.write(chunk)
            await sink.drain()
