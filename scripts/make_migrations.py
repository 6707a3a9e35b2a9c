"""Write the migrations that a change to the store's models needs."""

import sys
from tempfile import TemporaryDirectory

from django.core.management import call_command

from topkcrawl.store.database import open_store

with TemporaryDirectory() as folder:
    open_store(f"sqlite:///{folder}/empty.sqlite3")
    call_command("makemigrations", "--no-header", *sys.argv[1:])
