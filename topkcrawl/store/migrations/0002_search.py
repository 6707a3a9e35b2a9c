"""The search index, filled with the lists that the store already holds."""

import json
from typing import Any

from django.db import migrations

from topkcrawl.store.index.tables import add_entries
from topkcrawl.store.index.terms import entry_of

LISTS_AT_ONCE = 500
LIST_ID = "list_id bigint NOT NULL UNIQUE REFERENCES store_storedlist (id) ON DELETE CASCADE"
TERMS = {
    "sqlite": [
        f"CREATE TABLE {{0}} (position integer PRIMARY KEY, {LIST_ID}, terms text NOT NULL)",
        """CREATE VIRTUAL TABLE {0}_fts USING fts5 (terms, content = {0},
            content_rowid = position, detail = none, columnsize = 0, tokenize = ascii)""",
        """CREATE TRIGGER {0}_added AFTER INSERT ON {0} BEGIN
            INSERT INTO {0}_fts (rowid, terms) VALUES (new.position, new.terms); END""",
        """CREATE TRIGGER {0}_removed AFTER DELETE ON {0} BEGIN
            INSERT INTO {0}_fts ({0}_fts, rowid, terms)
            VALUES ('delete', old.position, old.terms); END""",
    ],
    # With an index on position, the planner would walk it in search of rare terms.
    "postgresql": [
        f"CREATE TABLE {{0}} (position bigint NOT NULL, {LIST_ID}, terms tsvector NOT NULL)",
        "CREATE INDEX {0}_gin ON {0} USING gin (terms) WITH (gin_pending_list_limit = 512)",
    ],
}
WORDS = [
    """CREATE TABLE store_search_words (field text, word text, head text, tail text,
        letters integer, PRIMARY KEY (field, word))""",
    "CREATE INDEX store_search_heads ON store_search_words (field, head, letters, word)",
    "CREATE INDEX store_search_tails ON store_search_words (field, tail, letters, word)",
]
TABLES = ("store_search_titles", "store_search_items")


def create(apps: Any, editor: Any) -> None:
    statements = [sql.format(table) for table in TABLES for sql in TERMS[editor.connection.vendor]]
    for sql in statements + WORDS:
        editor.execute(sql, None)
    lists = apps.get_model("store", "StoredList").objects.exclude(current=None).order_by("id")
    records, last = lists.values_list("id", "current__record"), 0
    while batch := list(records.filter(id__gt=last)[:LISTS_AT_ONCE]):
        add_entries([(id_, entry_of(json.loads(record))) for id_, record in batch])
        last = batch[-1][0]


def drop(apps: Any, editor: Any) -> None:
    for table in (*TABLES, *(f"{table}_fts" for table in TABLES), "store_search_words"):
        editor.execute(f"DROP TABLE IF EXISTS {table}", None)


class Migration(migrations.Migration):
    dependencies = [("store", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
