"""A newspaper whose text is hard on XML. Run as a program."""

import os
from datetime import UTC, datetime, timedelta

from topkcrawl.extraction.knowledge.areas import find_areas
from topkcrawl.store.database import open_store

PAPER = "Söhne & <Töchter>"
SEEN = datetime(2024, 3, 1, 23, 30, tzinfo=UTC)
TEXTS = (
    "पुणे मेट्रो 🚇 夜 עברית",
    "<script>alert(1)</script><b>bold</b>",
    'Fish & chips &amp; "peas" ]]> 1 < 2',
    "Bell\x07 and escape\x1b\ufffe",
)


def main():
    open_store(os.environ["TOPK_DATABASE_URL"])
    from topkcrawl.local.clients.models import Client, Entry
    from topkcrawl.local.clients.registry import add_client

    area = find_areas("São Paulo")[0]
    client = add_client("Paper", "news", area, ["http://127.0.0.1:9/"], trusted=True)
    Client.objects.update(name=f"{PAPER}\x08")
    for number, text in enumerate(TEXTS):
        Entry.objects.create(
            client=client,
            kind="headline",
            title=text,
            summary=text,
            url="http://127.0.0.1:9/夜?a=1&b=2",  # entries without links share their page's
            first_seen=SEEN,
            changed_at=SEEN + timedelta(days=len(TEXTS) - number),
        )


if __name__ == "__main__":
    main()
