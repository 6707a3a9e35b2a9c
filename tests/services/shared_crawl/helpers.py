"""What the tests of a shared crawl have in common."""

from contextlib import suppress
from functools import partial

import psutil
import psycopg
import redis

from tests.helpers import commands, waiting

PASSWORD = "hunter2"
QUICK = commands.QUICK | {"TOPK_WORKERS": 1}
SLIDES = [f"/best/{number}" for number in (1, 2, 3, 4)]

wait_for = partial(waiting.wait_for, seconds=90, despite=[redis.ConnectionError])


def kill_tree(process):
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            member.kill()


def held(page, until):
    """A page that is answered only once the event is set."""
    return lambda: until.wait(90) and page


def stored(url):
    """The path of each list in the store, and whether it is stale."""
    with psycopg.connect(url) as connection:
        rows = connection.execute("SELECT url, stale_since FROM store_storedlist").fetchall()
    return {"/" + url.split("/", 3)[3]: bool(stale_since) for url, stale_since in rows}


def paths_given(*workers):
    return sorted("/" + row["url"].split("/", 3)[3] for one in workers for row in one.lists())
