"""A vector for each list, and the lists that wait for theirs: at first, all of them."""

from typing import Any

from django.db import migrations

LIST_ID = "list_id bigint NOT NULL REFERENCES store_storedlist (id) ON DELETE CASCADE"
# An id is never used twice, so that a process can ask for the rows since its last look.
TYPES = {
    "sqlite": {"id": "id integer PRIMARY KEY AUTOINCREMENT", "bytes": "blob"},
    "postgresql": {"id": "id bigserial PRIMARY KEY", "bytes": "bytea"},
}
STATEMENTS = [
    f"""CREATE TABLE store_search_vectors ({{id}}, {LIST_ID} UNIQUE,
        model text NOT NULL, vector {{bytes}} NOT NULL)""",
    f"CREATE TABLE store_search_pending ({{id}}, {LIST_ID})",
    "CREATE INDEX store_search_pending_lists ON store_search_pending (list_id)",
    """INSERT INTO store_search_pending (list_id)
        SELECT id FROM store_storedlist WHERE current_id IS NOT NULL ORDER BY id""",
]


def create(apps: Any, editor: Any) -> None:
    for sql in STATEMENTS:
        editor.execute(sql.format(**TYPES[editor.connection.vendor]), None)


def drop(apps: Any, editor: Any) -> None:
    for table in ("store_search_vectors", "store_search_pending"):
        editor.execute(f"DROP TABLE IF EXISTS {table}", None)


class Migration(migrations.Migration):
    dependencies = [("store", "0006_entities")]
    operations = [migrations.RunPython(create, drop)]
