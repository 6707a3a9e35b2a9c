"""What can hold a secret is its owner's alone."""

import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.helpers import ROOT
from topkcrawl.config import Config
from topkcrawl.extraction.options import saved_rules
from topkcrawl.files.private import private_file, private_folder

# Prints the modes while the store is open, since SQLite deletes its journals on closing.
OPEN_STORE = """import sys, pathlib
from topkcrawl.store.database import open_store
open_store("sqlite:///" + sys.argv[1])
files = pathlib.Path(sys.argv[1]).resolve().parent.glob("lists.db*")
print(*sorted(f"{file.name}:{file.stat().st_mode & 0o777:o}" for file in files))"""
COUNT_LISTS = """import sys
from topkcrawl.store.database import open_store
open_store("sqlite:///" + sys.argv[1])
from topkcrawl.store.models import StoredList
print(StoredList.objects.count())"""
PRIVATE_STORE = ["lists.db-shm:600", "lists.db-wal:600", "lists.db.lock:600", "lists.db:600"]


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture(autouse=True)
def _no_umask():
    usual = os.umask(0)
    yield
    os.umask(usual)


def copy_store(url, path):
    source = sqlite3.connect(url.removeprefix("sqlite:///"))
    with closing(source), closing(sqlite3.connect(path)) as copy:
        source.backup(copy)


def test_new_and_existing_files_and_folders_are_private(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old.txt").write_text("kept")
    assert [mode(private_folder(tmp_path / name)) for name in ("a/new", "old")] == [0o700] * 2
    assert [mode(private_file(tmp_path / name)) for name in ("new.txt", "old.txt")] == [0o600] * 2
    assert (tmp_path / "old.txt").read_text() == "kept"


def test_a_folder_that_others_depend_on_keeps_its_mode(tmp_path, monkeypatch):
    (home := tmp_path / "users/me").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(home))
    (like_tmp := tmp_path / "tmp").mkdir(0o1777)
    modes = [mode(private_folder(folder)) for folder in (like_tmp, home, home.parent)]
    assert modes == [0o1777, 0o777, 0o777]


def test_the_data_folder_is_private_and_reading_rules_does_not_create_it(tmp_path):
    config = Config(data_dir=tmp_path / "data")
    assert saved_rules(config) == () and not config.data_dir.exists()
    assert mode(config.data_folder()) == 0o700
    config.data_dir.chmod(0o755)
    saved_rules(config)
    assert mode(config.data_dir) == 0o700


def test_the_portals_key_is_private_and_never_empty(tmp_path):
    from topkcrawl.portal.configuration import portal_settings

    (tmp_path / "secret_key").touch()
    keys = {portal_settings(Config(data_dir=tmp_path))["SECRET_KEY"] for _ in range(2)}
    assert [len(key) for key in keys] == [50] and mode(tmp_path / "secret_key") == 0o600


def test_a_new_store_is_private_and_its_folder_and_exports_are_not(run, tmp_path):
    (folder := tmp_path / "elsewhere").mkdir()
    assert run("python", "-c", OPEN_STORE, folder / "lists.db").stdout.split() == PRIVATE_STORE
    page = ROOT / "topkcrawl/demo/site/lakes.html"
    store = {"TOPK_DATABASE_URL": f"sqlite:///{folder}/lists.db", "TOPK_RENDER": "never"}
    assert run("topkcrawl", "extract", page, "-o", folder / "out.csv", env=store).status == 0
    assert (mode(folder), mode(folder / "out.csv")) == (0o777, 0o666)


def test_an_existing_store_and_its_journals_become_private(store, run, tmp_path):
    copy_store(store, path := tmp_path / "lists.db")
    (link := tmp_path / "link.db").symlink_to(path)
    with closing(sqlite3.connect(path)) as other:
        other.execute("SELECT * FROM django_migrations").fetchall()
        assert mode(Path(f"{path}-wal")) == 0o644
        modes = run("python", "-c", OPEN_STORE, link).stdout.split()
    assert modes == [file for file in PRIVATE_STORE if "lock" not in file]


@pytest.mark.skipif(os.geteuid() or not shutil.which("setpriv"), reason="it gives files away")
@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o755, 0o644), (0o777, 0o666)])
def test_another_users_store_opens_and_stays_as_it_is(store, tmp_path, folder_mode, file_mode):
    (folder := tmp_path / "theirs").mkdir(folder_mode)
    copy_store(store, path := folder / "lists.db")
    path.chmod(file_mode)
    (lock := folder / "lists.db.lock").touch(0o644)
    for theirs in (folder, path, lock):
        shutil.chown(theirs, 65534, 65534)
    unprivileged = ["setpriv", "--bounding-set=-all", "--inh-caps=-all", sys.executable]
    assert subprocess.check_output([*unprivileged, "-c", COUNT_LISTS, path], text=True) == "0\n"
    assert mode(private_file(path)) == file_mode
