"""Adds, edits, mends, polls and removes clients."""

import argparse
import signal
from collections.abc import Sequence

from topkcrawl.cli.clients.showing import NO_DAEMON, WHEN_EMPTY
from topkcrawl.config import Config
from topkcrawl.crawl.config_checks import checked_config
from topkcrawl.errors import BadInput
from topkcrawl.local.bots import supervisor
from topkcrawl.local.clients import claims, mending, registry
from topkcrawl.local.clients.models import Client
from topkcrawl.local.clients.results import PollResult, local_time
from topkcrawl.local.clients.waits import closed_until
from topkcrawl.messages import printable
from topkcrawl.schedules.runs import has_daemon


def add(options: argparse.Namespace, config: Config) -> None:
    area, like = registry.one_area(options.area), mending.checked_examples(options.like)
    client = registry.add_client(options.name, options.kind, area, options.url, trusted=True)
    print(f"Added {client.name} ({client.kind}) in {client.area_name}.")
    _follow_up(client, like, config)


def edit(options: argparse.Namespace, config: Config) -> None:
    like = mending.checked_examples(options.like)
    named = [options.new_name, options.kind, options.area, options.url]
    if all(value is None for value in named) and not (options.add_url or like):
        raise BadInput("say what to change: --name, --kind, --area, --url, --add-url or --like")
    within, area = options.within, options.area
    # It could not move to a namesake's area, so that area says which one is meant.
    if within is None and area is not None and registry.namesakes(options.name, area):
        within, area = (area, None) if registry.namesakes(options.name)[1:] else (None, area)
    client = registry.client_named(options.name, within, "--in")
    client = registry.edit_client(
        client,
        name=options.new_name,
        kind=options.kind,
        area=None if area is None else registry.one_area(area),
        urls=[*(options.url or client.urls), *options.add_url],
    )
    urls = printable(", ".join(client.urls))
    print(f"Saved {client.name} ({client.kind}) in {client.area_name}: {urls}")
    _follow_up(client, like, config)


def mend(options: argparse.Namespace, config: Config) -> None:
    client = registry.client_named(options.name, options.area)
    if options.undo:
        for url in mending.undo_mends(client, options.url):
            print(f"Undid the mend of {printable(url)}.")
        _poll([client], config)
    else:
        _mend(client, options.like, options.url, config)


def remove(options: argparse.Namespace, config: Config) -> None:
    client = registry.client_named(options.name, options.area)
    label = registry.label(client)
    registry.remove_client(client)
    print(f"Removed {label}, with its entries and lists.")


def poll(options: argparse.Namespace, config: Config) -> None:
    named = [registry.client_named(name, options.area) for name in options.names]
    if not (clients := named or list(claims.active() & registry.clients_in(options.area))):
        print("No active clients to poll; see `topkcrawl client list`.")
    _poll(clients, config)


def _follow_up(client: Client, like: list[str], config: Config) -> None:
    for url, other in registry.shared_urls().get(client.pk, []):
        print(
            f"Note: {printable(url)} is already registered for {other.name} in {other.area_name}."
        )
    if like:
        _mend(client, like, None, config)
    elif not has_daemon():
        print(NO_DAEMON)


def _mend(client: Client, like: list[str], url: str | None, config: Config) -> None:
    if until := closed_until(client):
        raise BadInput(f"the site has asked us to wait until {local_time(until.isoformat())}")
    mending.give_examples(client, like, url)
    try:
        _poll([client], config)
    finally:
        answer = mending.take_answer(client)
    if "problem" in answer:
        raise BadInput(printable(f"nothing was mended: {answer['problem']}"))
    print(f"Mended {printable(answer['page'])}: {answer['entries']} entries are like those.")
    print("Later polls read it so. `topkcrawl client mend NAME --undo` takes that back.")


def _poll(clients: Sequence[Client], config: Config) -> None:
    def report(result: PollResult) -> None:
        print(printable(str(result)), *[f"  {WHEN_EMPTY}"] * result.is_empty, sep="\n", flush=True)

    checked_config()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    supervisor.poll_now(clients, config, report)
