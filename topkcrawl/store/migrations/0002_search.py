"""The search index. Migration 0012 marks the lists that it lacks as due."""

from typing import Any

from django.db import migrations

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


def drop(apps: Any, editor: Any) -> None:
    for table in (*TABLES, *(f"{table}_fts" for table in TABLES), "store_search_words"):
        editor.execute(f"DROP TABLE IF EXISTS {table}", None)


class Migration(migrations.Migration):
    dependencies = [("store", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
