"""The front page with 100,000 entries and 200 open live pages: python benchmarks/portal.py

One client's entries change every few seconds, and each open page then fetches the front page, as
its script does. The yardstick is /healthz in the same run. It ends by timing pings.
"""

import asyncio
import os
import random
import re
import statistics
import subprocess
import sys
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from time import perf_counter

import aiohttp
from django.utils import timezone

from topkcrawl.cli.stored import opened_portal
from topkcrawl.config import Config
from topkcrawl.extraction.knowledge.areas import find_areas
from topkcrawl.local.entries import KINDS

ENTRIES, CLIENTS, OPEN_PAGES, PINGS = 100_000, 100, 200, 6
CITIES = ("Pune", "Stuttgart", "Chicago", "Lyon")
SECONDS_BETWEEN_PINGS = 10


class Mall(BaseHTTPRequestHandler):
    edition = 0

    def do_GET(self) -> None:
        card = '<div><h2><a href="/o/{0}">Offer number {0} of the week</a></h2><p>Hurry.</p></div>'
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(
            f"<h1>Offers</h1>{''.join(map(card.format, range(self.edition + 3)))}".encode()
        )

    def log_message(self, format: str, *args: object) -> None:
        pass


def fill(mall_url: str) -> str:
    """Returns the path that pings the one client that is really polled."""
    from topkcrawl.local.clients.models import Client, Entry
    from topkcrawl.local.clients.registry import add_client
    from topkcrawl.portal.models import Registration

    now, areas = timezone.now(), [find_areas(city)[0] for city in CITIES]
    clients = [
        add_client(f"Client {n}", "mall", areas[n % len(areas)], [mall_url], trusted=True)
        for n in range(CLIENTS)
    ]
    Client.objects.update(next_poll_at=now + timedelta(days=1))
    common = {"url": mall_url, "summary": "Some words. " * 15, "changed_at": now}
    Entry.objects.bulk_create(
        Entry(
            client=random.choice(clients),
            kind=random.choice(KINDS),
            title=f"Entry {n}",
            first_seen=now - timedelta(minutes=n),
            **common,
        )
        for n in range(ENTRIES)
    )
    mall = add_client("Mall", "mall", areas[0], [mall_url], trusted=True)
    return f"/ping/{Registration.objects.create(client=mall).ping_secret}"


async def visit(root: str, city: str) -> aiohttp.ClientSession:
    jar, forever = aiohttp.CookieJar(unsafe=True), aiohttp.ClientTimeout()
    session = aiohttp.ClientSession(root, cookie_jar=jar, timeout=forever)
    form = await (await session.get("/area")).text()
    token = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', form)[0]
    await (await session.post("/area", data={"place": city, "csrfmiddlewaretoken": token})).read()
    return session


async def timed(session: aiohttp.ClientSession, path: str, times: list[float]) -> str:
    started = perf_counter()
    text = await (await session.get(path, raise_for_status=True)).text()
    times.append(perf_counter() - started)
    return text


async def stay(session: aiohttp.ClientSession, times: list[float], seen: dict[int, float]) -> None:
    shown = None
    async for line in (await session.get("/live")).content:
        if line.strip() and line != shown:
            if shown:
                await asyncio.sleep(random.uniform(0, 2))
                if f"Offer number {Mall.edition + 2} " in await timed(session, "/", times):
                    seen[Mall.edition] = perf_counter()  # the last page to show it stays here
            shown = line


async def measure(root: str, ping: str) -> None:
    sessions = [await visit(root, CITIES[n % len(CITIES)]) for n in range(OPEN_PAGES)]
    times: dict[str, list[float]] = {"front page": [], "after a change": [], "/healthz": []}
    seen: dict[int, float] = {}
    pinged = {}
    pages = [asyncio.create_task(stay(s, times["after a change"], seen)) for s in sessions]
    await asyncio.sleep(3)
    for Mall.edition in range(1, PINGS + 1):
        pinged[Mall.edition] = perf_counter()
        await timed(sessions[0], ping, [])
        while perf_counter() - pinged[Mall.edition] < SECONDS_BETWEEN_PINGS:
            await timed(random.choice(sessions), "/", times["front page"])
            await timed(sessions[0], "/healthz", times["/healthz"])
            await asyncio.sleep(0.1)
    print(f"{sum(not page.done() for page in pages)} live pages stayed open")
    for name, values in times.items():
        p95 = statistics.quantiles(values, n=20)[-1]
        print(f"{name:15} p95 {1000 * p95:4.0f} ms of {len(values)} requests")
    slowest = max(seen.get(edition, float("inf")) - at for edition, at in pinged.items())
    print(f"from a ping to its area's last open page: at most {slowest:.1f} s")
    for page, session in zip(pages, sessions, strict=True):
        page.cancel()
        await session.close()


def main() -> None:
    random.seed(0)
    mall = ThreadingHTTPServer(("127.0.0.1", 0), Mall)
    Thread(target=mall.serve_forever, daemon=True).start()
    with TemporaryDirectory() as folder, opened_portal(Config(data_dir=Path(folder))):
        ping = fill(f"http://127.0.0.1:{mall.server_port}/offers")
        command = [sys.executable, "-m", "topkcrawl", "serve", "--port", "0"]
        environment = os.environ | {"TOPK_DATA_DIR": folder, "TOPK_DATABASE_URL": ""}
        with subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout
                asyncio.run(measure(server.stdout.readline().split()[-1].rstrip("/"), ping))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
