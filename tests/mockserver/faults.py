"""One small resource for each way in which a site misbehaves."""

import calendar
import gzip
import re
from itertools import product
from threading import Event
from uuid import uuid4

from tests.mockserver import Reply
from tests.mockserver.pages import list_page, plain_page, redirect

WORDS = ["".join(letters) for letters in product("bdfgklmn", "aeiou", "rstx", "aeiou")]


def trickle():
    return Reply(list_page(), pause=0.2)


def broken_off():
    """The whole list arrives, so only the missing end can tell against it."""
    return Reply(list_page(), headers={"Content-Length": 100_000})


def broken_chunks():
    page = list_page().encode()
    headers = {"Content-Length": None, "Transfer-Encoding": "chunked"}
    return Reply(b"%x\r\n%s\r\n" % (len(page), page), headers=headers)


def gzip_bomb():
    """Two gigabytes in two megabytes."""
    return gzip.compress(b"<urlset>") + gzip.compress(b" " * 2**20) * 2048


def endless_redirects(path):
    return redirect(f"{path}x")


def endless_calendar(path):
    """Months and days without end, and a new session key on each link to a day."""
    year, month, *day = map(int, re.findall(r"\d+", path.partition("?")[0]))
    months = [divmod(year * 12 + month - 1 + step, 12) for step in (-1, 1, 12)]
    pages = [f"{y}/{m + 1}" for y, m in months] + [f"{year}/{month}/1?key=0{uuid4().hex}"]
    links = [f"/calendar/{page}" for page in pages[: 1 if day else None]]
    return plain_page(*links) + f"<h1>{calendar.month_name[month]} {year}</h1><p>No events."


def endless_folders(path):
    """Relative links, on a server that answers any path."""
    return plain_page("left/", "right/")


def archive(pages, empty=()):
    """Each page leads only to the next, and the last to a list."""
    made = {
        f"/archive/{n}": plain_page(f"/archive/{n + 1}")
        + ("" if n in empty else f"<p>A walk to {WORDS[n]}")
        for n in range(pages)
    }
    return made | {f"/archive/{pages}": list_page()}


class Held:
    """A page that is answered once the test says so."""

    def __init__(self, reply):
        self.reply, self.asked, self.released = reply, Event(), Event()

    def __call__(self):
        self.asked.set()
        self.released.wait(180)
        return self.reply

    def wait(self):
        assert self.asked.wait(120)

    def release(self):
        self.released.set()


def distinct_lists(count):
    """Pages that the store tells apart."""
    title = "The 5 Best Cities to Visit in {}".format
    return {f"/list/{n}": list_page(title=title(WORDS[n].title())) for n in range(count)}


def serve_lists(site, count):
    """Returns their addresses."""
    pages = distinct_lists(count)
    site.pages = pages | {"/": plain_page(*pages)}
    return sorted(map(site.url, pages))
