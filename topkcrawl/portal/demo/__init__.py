"""The portal's demo: two cities' fictional sites, whose pages change while one watches."""

from itertools import cycle
from threading import Thread
from time import sleep

from topkcrawl.config import Config
from topkcrawl.extraction.knowledge.areas import Area
from topkcrawl.local.clients import claims
from topkcrawl.local.clients.models import Client
from topkcrawl.local.clients.registry import add_client, one_area
from topkcrawl.local.clients.results import PageResult
from topkcrawl.local.clients.saving import save_poll
from topkcrawl.local.entries import read_page
from topkcrawl.portal.demo.lists import publish_lists
from topkcrawl.portal.demo.sites import Site, content
from topkcrawl.store.database import outlasting_faults

CHANGE_SECONDS = 15


def start_demo(config: Config) -> list[Area]:
    """Fills the open store, serves the sites until the process ends, and returns their cities."""
    cities: list[Area] = []
    clients: dict[Site, Client] = {}
    for city in content("cities")["city"]:
        cities.append(area := one_area(city["name"]))
        for plan in city["site"]:
            site = Site(plan, area.timezone)
            clients[site] = _register(site, area)
            _read_once(site, clients[site], config)
    publish_lists(clients)
    Thread(target=_keep_changing, args=(clients,), daemon=True).start()
    return cities


def _register(site: Site, area: Area) -> Client:
    urls = [f"{site.url}/{section}" for section in site.sections]
    earlier = Client.objects.filter(name=site.name, area=area.id, trusted=True)
    if earlier.update(urls=urls, holder="", held_until=None):
        return earlier.get()
    return add_client(site.name, site.plan["kind"], area, urls, trusted=True)


def _read_once(site: Site, client: Client, config: Config) -> None:
    """Reads a site as a bot would, so that no page is empty while the bots start."""
    sources = [site.source(f"/{section}") for section in site.sections]
    results = [PageResult(s.url, entries=read_page(s, client.kind).entries) for s in sources]
    for claimed in claims.claim_chosen([client.pk], trusted=True, limit=1)[0]:
        save_poll(claimed, results, config)
        claims.release(claimed)


def _keep_changing(clients: dict[Site, Client]) -> None:
    for kind in cycle(("mall", "news", "hospital")):
        sleep(CHANGE_SECONDS)
        with outlasting_faults():
            for site, client in clients.items():
                if client.kind == kind:
                    site.change()
                    claims.request_poll(client)
