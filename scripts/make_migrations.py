"""Write the migrations that a change to the store's models needs."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.management import call_command

from topkcrawl.config import Config
from topkcrawl.portal.configuration import portal_settings
from topkcrawl.store.database import open_store

with TemporaryDirectory() as folder:
    config = Config(data_dir=Path(folder))
    open_store(config.store_url(), **portal_settings(config))
    call_command("makemigrations", "--no-header", *sys.argv[1:], skip_checks=True)
