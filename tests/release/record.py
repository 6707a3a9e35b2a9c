"""Writes the fixtures with the code of the tree that it is in. See README.md."""

import gzip
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.mockserver import Site
from tests.mockserver.faults import Held, wait_until
from tests.portal.running import Person, portal
from tests.release import pinned, sites
from tests.release.pinned import FIXTURES, FOLDER, MEMBER, OPERATOR, PASSWORD, QUICK, submit

PROGRAM = Path(sys.executable).parent / "topkcrawl"
SUBCOMMANDS = {
    "schedule": "add list remove run",
    "client": "add list remove poll entries",
    "geo": "update",
}
FLAG = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*")


class User:
    def __init__(self, folder, **env):
        self.folder, self.web = folder, sites.Web(Site(), sites.first_day())
        self.env = os.environ | self.web.env | {"TOPK_DATA_DIR": str(folder)} | env

    def __call__(self, *arguments, stdin=""):
        options = {"cwd": self.folder, "env": self.env, "encoding": "utf-8"}
        return subprocess.check_output([PROGRAM, *arguments], input=stdin, **options)


def save(name, value):
    text = json.dumps(value, ensure_ascii=False, indent=1)
    (FIXTURES / name).write_text(f"{text}\n", "utf-8")


def fill_store(user):
    for name, kind, area, url in (
        ("Galería Pune", "mall", "Pune", sites.MALL),
        ("Zürcher Bote", "news", "Zürich", sites.PAPER),
    ):
        user("client", "add", "--name", name, "--kind", kind, "--area", area, "--url", url)
    start, cron = ["-a", f"start={sites.TEAS}"], ["--cron", "0 6 * * 1"]
    user("schedule", "add", "teas", "--every", "6h", *start, "-a", "deny=thé", *QUICK)
    user("schedule", "add", "weekly", *cron, "--timezone", "Asia/Kolkata", *start)
    user("schedule", "run", "teas")
    user("crawl", sites.CAFES, sites.LAKES, sites.TOWNS, "-a", "depth=0", *QUICK)
    user("client", "poll")
    time.sleep(1)
    # Only what has changed is read again: the release garbles a page after a 304.
    user.web.pages = sites.last_day()
    user("crawl", sites.CAFES, sites.LAKES, "-a", "depth=0", *QUICK)
    user("client", "poll", "Zürcher Bote")
    user("operator", OPERATOR, stdin=PASSWORD)


def use_portal(root):
    """Returns what it then answers, by account, place and path."""
    fields = {"password1": PASSWORD, "password2": PASSWORD, "email": "zoe@example.com"}
    Person(root).post("/signup", username=MEMBER, **fields)
    member, operator = (pinned.logged_in(root, name, "Pune") for name in (MEMBER, OPERATOR))
    cafes = member.get("/search.json?q=Vaishali").json()["lists"][0]["list_id"]
    (mall,) = (client["id"] for client in member.get("/index.json").json()["clients"])
    entry = member.get("/entries.json").json()["entries"][-1]["id"]
    submit(member, f"/lists/{cafes}/follow")
    submit(member, f"/clients/{mall}/follow")
    submit(member, "/sites", name="Hôpital Zoë", kind="hospital", area="Pune", urls="ward.test")
    submit(operator, f"/operator/entries/{entry}", action="hide")
    submit(operator, "/operator/tokens", area="Pune", label="पुणे forum")
    in_pune = ["/index.json", "/entries.json", f"/clients/{mall}.json", f"/lists/{cafes}.json"]
    in_pune += ["/search.json?q=best in Pune", "/following.json", "/sites.json"]
    visits = []
    for name, place, paths in (
        (MEMBER, "Pune", in_pune),
        (MEMBER, "Zürich", ["/entries.json?kind=headline&page=1", "/entries.json?past=1"]),
        (OPERATOR, "Pune", ["/operator.json"]),
    ):
        person = pinned.logged_in(root, name, place)
        answers = {path: pinned.portal_json(person, path) for path in paths}
        visits.append({"account": name, "place": place, "answers": answers})
    return visits


def record_store(user, name):
    fill_store(user)
    with portal(user.env, "--no-bots") as (root, _):
        visits = use_portal(root)
    printed = {key: pinned.answer(key, user(*words)) for key, words in pinned.COMMANDS.items()}
    text = json.dumps({"commands": printed, "portal": visits})
    save(f"{name}.json", json.loads(text.replace(str(user.folder), FOLDER)))


def record_sqlite(folder):
    path = folder / "topk.sqlite3"
    user = User(folder, TOPK_DATABASE_URL=f"sqlite:///{path}")
    record_store(user, "sqlite")
    with closing(sqlite3.connect(path, isolation_level=None)) as store:
        renamed = "output = replace(output, :a, :b), log = replace(log, :a, :b)"
        store.execute(f"UPDATE schedules_run SET {renamed}", {"a": str(folder), "b": FOLDER})
        store.execute("VACUUM")
    (FIXTURES / "sqlite.db.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))


def record_postgresql(folder):
    url = os.environ["EMPTY_DATABASE_URL"]
    record_store(User(folder, TOPK_DATABASE_URL=url), "postgresql")
    dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", "--no-privileges", url])
    dump = re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", dump)  # commands for psql
    dump = dump.replace(bytes(folder), FOLDER.encode())
    (FIXTURES / "postgresql.sql.gz").write_bytes(gzip.compress(dump, mtime=0))


def record_exports(folder):
    user, names = User(folder), [f"lists.{end}" for end in "jsonl csv md parquet xlsx".split()]
    user("crawl", sites.CAFES, "-a", "depth=0", *QUICK, "-O", "lists.jsonl")
    user("crawl", sites.LAKES, "-a", "depth=0", *QUICK, "-o", "lists.jsonl")
    (exports := FIXTURES / "exports").mkdir()
    shutil.copy(folder / names[0], exports)
    for name in names[1:]:
        user("export", names[0], "-o", exports / name)


def record_job(folder):
    user = User(folder)
    held = {url: Held(user.web.pages[url]) for url in (sites.TOWN_PAGES[1], sites.MORE)}
    user.web.pages |= held
    command = [PROGRAM, "crawl", sites.GUIDE, *QUICK, "-s", "JOBDIR=job", "-o", "lists.jsonl"]
    with subprocess.Popen(command, cwd=folder, env=user.env, stderr=subprocess.PIPE) as crawl:
        for page in held.values():
            page.wait()
        wait_until(lambda: (folder / "job/job-lists.jsonl").read_bytes().count(b"\n") == 2)
        crawl.send_signal(signal.SIGINT)
        next(line for line in crawl.stderr if b"Stopping" in line)
        for page in held.values():
            page.release()
        crawl.communicate()
    assert crawl.returncode == 130
    outputs = folder / "job/job-outputs.json"
    outputs.write_text(outputs.read_text().replace(str(folder), FOLDER))
    shutil.copytree(folder, FIXTURES / "paused")


def record_models(folder):
    random, labels = Random(1), []
    (folder / "corpus/pages").mkdir(parents=True)
    for number in range(30):
        names = random.sample([*sites.TOWN_NAMES, *sites.FIRST_PRICES], random.randint(3, 7))
        title = f"The {len(names)} Best Cafés"
        label = {"kind": "topk", "items": names, "k": len(names), "concept": "Cafés"}
        if number % 5 == 4:
            title, label = random.choice(sites.STORIES), {"kind": "none"}
        html = sites.page(title, sites.items(names) + "<h2>Conclusion</h2><p>Voilà, that is all.")
        (folder / f"corpus/pages/p{number}.html").write_text(html, "utf-8")
        labels.append(json.dumps({"id": f"p{number}", "fold": number % 3} | label))
    (folder / "corpus/labels.jsonl").write_text("\n".join(labels))
    User(folder)("train", "corpus", "-o", FIXTURES / "models")


def record_names(folder):
    from topkcrawl import settings

    user, flags = User(folder, COLUMNS="200"), {}
    commands = re.findall(r"(?m)^    (\w+) ", user("--help"))
    commands += [f"{name} {sub}" for name, subs in SUBCOMMANDS.items() for sub in subs.split()]
    for command in ["", *commands]:
        lines = re.findall(r"(?m)^  (-\S.*?)(?:  |$)", user(*command.split(), "--help"))
        flags[command] = " ".join(FLAG.findall(" ".join(lines)))
    components = {
        name: value
        for name, value in vars(settings).items()
        if name.isupper() and "topkcrawl." in repr(value)
    }
    save("names.json", {"flags": flags, "components": components})


if __name__ == "__main__":
    FIXTURES.mkdir(exist_ok=True)
    for part in sys.argv[1:]:
        with TemporaryDirectory() as temporary:
            globals()[f"record_{part}"](Path(temporary))
