"""What earlier releases stored about clients is rewritten once, by migrations."""

import json
from datetime import UTC, datetime

import pytest

from tests.local.clients.saved import TEA, YOGA
from topkcrawl.items import Source
from topkcrawl.local.entries import read_page

PAGE = """<body><div id="shops"><ul>
<li class="odd shop"><p class="row-1">Arden Books<br>Level 1<p>Books
<li class="even shop"><p>Dune Outdoor<br>Level 2<p>Tents
<li class="shop"><p class="advert">Rent this unit
<li class="closed shop"><p>Indigo Loom
</ul></div>"""
STEPS = [["div", "shops", None], ["ul", "", None], ["li", "shop", None], ["p", "", 0]]


@pytest.fixture
def upgrade(store):
    from django.core.management import call_command

    def upgrade():
        call_command("migrate", "clients", "0005", verbosity=0)
        call_command("migrate", verbosity=0)

    return upgrade


def test_a_released_mend_selects_the_same_titles(mall, upgrade):
    patterns = {"/": json.dumps([[STEPS, 0]]), "/broken": "{"}
    mall.client.mends = {url: {"like": ["A"], "pattern": text} for url, text in patterns.items()}
    mall.client.save()
    upgrade()
    mall.client.refresh_from_db()
    mends = mall.client.mends
    found = read_page(Source("https://example.com/", PAGE), pattern=mends["/"]["pattern"])
    assert [entry.title for entry in found.entries] == ["Arden Books", "Dune Outdoor"]
    assert (mends["/"]["like"], mends["/broken"]["pattern"]) == (["A"], "{")


def test_old_problems_and_late_retirements_are_rewritten(mall, upgrade):
    mall.shows(YOGA, TEA)
    noticed = datetime(2030, 3, 9, tzinfo=UTC)
    mall.client.entries.update(retired_at=noticed)
    mall.client.problem = "larger than DOWNLOAD_MAXSIZE"
    mall.client.save()
    mall.client.pages.update(problem="ResponseNeverReceived: [<Failure ConnectionLost>]")
    upgrade()
    mall.client.refresh_from_db()
    assert mall.client.problem == "the page is too large"
    assert mall.client.pages.get().problem == "the site closed the connection without an answer"
    end = datetime(2030, 3, 2, 18, 29, 59, tzinfo=UTC)  # in Pune
    assert [row["retired_at"] for row in mall.rows()] == [end, noticed]
