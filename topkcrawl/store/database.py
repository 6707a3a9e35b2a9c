"""Points Django at the store's database, and brings that up to date."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote
from zlib import crc32

import dj_database_url
import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import Error, connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from topkcrawl.files.private import private_file, restrict
from topkcrawl.store.watchdog import watch

logger = logging.getLogger(__name__)

T = TypeVar("T")

APPS = ["topkcrawl.store", "topkcrawl.schedules", "topkcrawl.local.clients", "topkcrawl.alerts"]
BUSY_SECONDS = 1  # for one try; the watch tries again
CONNECT_SECONDS = 10
# Without these, a call to a server whose machine has gone waits for many minutes.
LIVENESS = {"keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
SQLITE = "sqlite:///"
BATCH_SIZE = 500  # a statement takes only so many parameters
# A thread keeps its connection. The portal tests it before each request.
KEPT = {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


class StoreError(Exception):
    """The store cannot be used; the message says why, and holds no password."""


def open_store(url: str, **more_settings: Any) -> None:
    """Opens the store and migrates it. A process opens one, as Django has one configuration."""
    if not settings.configured:
        own = {
            "DATABASES": {"default": database_settings(url) | KEPT},
            "INSTALLED_APPS": APPS,
            "DEFAULT_AUTO_FIELD": "django.db.models.BigAutoField",
            "TIME_ZONE": "UTC",
            "LOGGING_CONFIG": None,
        }
        settings.configure(**own | more_settings)
    connection_created.connect(_watch_statements)
    try:
        django.setup()
        _migrate()
    except ImproperlyConfigured:
        raise StoreError('PostgreSQL needs the "cluster" extra: pip install ".[cluster]"') from None
    except (Error, OSError) as error:
        raise StoreError(f"cannot open the store: {one_line(error)}") from None


def batches(values: Iterable[T], size: int = BATCH_SIZE) -> Iterator[list[T]]:
    """Splits values into lists that are short enough for one statement."""
    listed = list(values)
    return (listed[start : start + size] for start in range(0, len(listed), size))


def one_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def database_settings(url: str) -> dict[str, Any]:
    if url.lower().startswith(SQLITE):
        path = Path(unquote(url[len(SQLITE) :])).expanduser().absolute()
        # A writer takes its lock at once and waits its turn; readers never wait.
        options = {"transaction_mode": "IMMEDIATE", "timeout": BUSY_SECONDS}
        engine = "django.db.backends.sqlite3"
        return {"ENGINE": engine, "NAME": _sqlite_name(path), "OPTIONS": options}
    try:
        parsed = dict(dj_database_url.parse(url))
    except ValueError:
        raise StoreError("TOPK_DATABASE_URL is no valid postgresql:// address") from None
    given: Any = parsed.get("OPTIONS", {})
    return parsed | {"OPTIONS": {"connect_timeout": CONNECT_SECONDS} | LIVENESS | given}


def _sqlite_name(path: Path) -> str:
    """The path, or a URI for a store that this user may only read and that nobody has open.

    SQLite would create journals for such a store: it fails where the folder is read-only, and
    elsewhere leaves files that the store's owner cannot write.
    """
    is_read_only = os.access(path, os.R_OK) and not os.access(path, os.W_OK)
    if is_read_only and not Path(f"{path.resolve()}-wal").exists():
        return f"{path.as_uri()}?immutable=1"
    return str(path)


@contextmanager
def exclusively(name: str) -> Iterator[None]:
    """A transaction that waits for any other of the same name, in any process."""
    with transaction.atomic():
        if connection.vendor == "postgresql":  # SQLite has one writer at a time as it is
            _execute("SELECT pg_advisory_xact_lock(%s)", crc32(name.encode()))
        yield


@contextmanager
def outlasting_faults() -> Iterator[None]:
    """Logs a database error instead of raising it. The next statement gets a new connection."""
    try:
        yield
    except Error as error:
        connection.close()
        logger.warning("The store failed: %s", one_line(error))


def connection_limit() -> int | None:
    """How many connections this user may have to this database. SQLite has no limit."""
    if connection.vendor == "sqlite":
        return None
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT least(current_setting('max_connections')::int"
            " - current_setting('superuser_reserved_connections')::int,"
            " nullif(rolconnlimit, -1), nullif(datconnlimit, -1)) FROM pg_roles, pg_database"
            " WHERE rolname = session_user AND datname = current_database()"
        )
        return int(cursor.fetchone()[0])


def _watch_statements(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if not connection.execute_wrappers:  # they outlast a reconnection
        connection.execute_wrappers.append(watch.execute)


def _migrate() -> None:
    from topkcrawl.store.rebuild import rebuild_due

    with _migration_lock():
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if any(
            app in loader.migrated_apps and (app, name) not in loader.disk_migrations
            for app, name in loader.applied_migrations
        ):
            raise StoreError("a later release of topkcrawl wrote this store: upgrade to open it")
        if executor.migration_plan(loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        rebuild_due()


@contextmanager
def _migration_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with ExitStack() as held:
            if not (name := connection.settings_dict["NAME"]).startswith("file:"):
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                # The lock of another user's store is closed to us, but the store may not be.
                with watch.waiting(), suppress(PermissionError):
                    held.enter_context(FileLock(f"{name}.lock", mode=0o600))
                _prepare_sqlite_file(Path(name))
            yield
    else:
        with watch.waiting():
            _execute("SELECT pg_advisory_lock(0)")
        try:
            yield
        finally:
            _execute("SELECT pg_advisory_unlock(0)")


def _prepare_sqlite_file(path: Path) -> None:
    """Turns on the write-ahead log, and keeps the store and its journals to their owner."""
    if not path.exists():
        private_file(path)  # SQLite gives new journals the same mode
    _execute("PRAGMA journal_mode = WAL")  # fails on a file that is no store, which keeps its mode
    for ending in ("", "-wal", "-shm", "-journal"):
        restrict(Path(f"{path.resolve()}{ending}"))


def _execute(sql: str, *parameters: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
