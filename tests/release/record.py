"""Writes the latest release's fixtures with the code of the tree that it is in. See README.md."""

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
from tempfile import TemporaryDirectory

from tests.alerts.receivers import Mailbox, mail_server
from tests.helpers.waiting import free_port, wait_for
from tests.mockserver import Site
from tests.mockserver.faults import Held
from tests.portal.helpers.running import Person, portal, printed
from tests.release import pinned, sites
from tests.release.pinned import FOLDER, MEMBER, OPERATOR, PASSWORD, QUICK, submit

FIXTURES = pinned.FIXTURES / pinned.RELEASES[-1]
PROGRAM = Path(sys.executable).parent / "topkcrawl"
SUBCOMMANDS = {
    "schedule": "add list remove run",
    "client": "add edit mend list remove poll entries changes",
    "alert": "add list remove test send",
    "geo": "update",
}
FLAG = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*")
ALIASES = """same = [["Vaishali", "The Dosa House"]]
different = [["Crème Corner", "Crème Corner Café"]]
"""
RULE_BY_HAND = f"""# Typed by its owner
[[rule]]
url = "{sites.COAST}"
like = ["{sites.TRAILS[2]}", "{sites.TRAILS[-1]}"]
"""


class User:
    def __init__(self, folder, **env):
        self.folder, self.web = folder, sites.Web(Site(), sites.first_day())
        self.env = os.environ | self.web.env | {"TOPK_DATA_DIR": str(folder)} | env

    def __call__(self, *arguments, stdin=""):
        options = {"cwd": self.folder, "env": self.env, "encoding": "utf-8"}
        return subprocess.check_output([PROGRAM, *arguments], input=stdin, **options)

    def crawl(self, *arguments):
        self("crawl", *arguments, "-a", "depth=0", *QUICK)


def save(name, value):
    text = json.dumps(value, ensure_ascii=False, indent=1)
    (FIXTURES / name).write_text(f"{text}\n", "utf-8")


def write_rules_and_aliases(user):
    (user.folder / "aliases.toml").write_text(ALIASES, "utf-8")
    (user.folder / "rules.toml").write_text(RULE_BY_HAND, "utf-8")
    like = ["--like", sites.TRAILS[0], "--like", sites.TRAILS[-1]]
    user("extract", sites.NORTH, *like, "--save", "--pattern", f"{sites.WALKS}in/*")
    user("extract", sites.QUIZ, "--no-list", "--save")
    (FIXTURES / "data").mkdir(exist_ok=True)
    for name in ("aliases.toml", "rules.toml"):
        shutil.copy(user.folder / name, FIXTURES / "data")


def fill_store(user):
    write_rules_and_aliases(user)
    for name, kind, area, url in (
        ("Galería Pune", "mall", "Pune", sites.MALL),
        ("Zürcher Bote", "news", "Zürich", sites.PAPER),
        ("Clinique du Lac", "hospital", "Zürich", sites.CLINIC),
    ):
        user("client", "add", "--name", name, "--kind", kind, "--area", area, "--url", url)
    start, cron = ["-a", f"start={sites.TEAS}"], ["--cron", "0 6 * * 1"]
    user("schedule", "add", "teas", "--every", "6h", *start, "-a", "deny=thé", *QUICK)
    user("schedule", "add", "weekly", *cron, "--timezone", "Asia/Kolkata", *start)
    user("schedule", "run", "teas")
    user.crawl(sites.CAFES, sites.LAKES, sites.TOWNS, sites.VPNS, sites.SONGS)
    user.crawl(sites.EATS)
    user("client", "poll")
    like = ["--like", sites.DOCTORS[0], "--like", sites.DOCTORS[-1]]
    user("client", "mend", "Clinique du Lac", *like)
    time.sleep(1)
    user.web.pages = sites.last_day()
    user.crawl(sites.VPNS, sites.SONGS)
    user("client", "poll", "Zürcher Bote")
    add_alerts(user)
    user("operator", OPERATOR, stdin=PASSWORD)


def add_alerts(user):
    """One change and one stale list are told, and one change is left waiting."""
    with mail_server(Mailbox(port := free_port()), port):
        user.env["TOPK_SMTP_URL"] = f"smtp://127.0.0.1:{port}"
        user("alert", "add", "tout", "--to", "zoe@example.com")
        user.crawl(sites.CAFES, sites.LAKES)
        user("alert", "send")
    del user.env["TOPK_SMTP_URL"]
    hook = ["--to", "json://me:secret@hook.test/teas"]
    user("alert", "add", "thés", *hook, "--url", sites.TEAS, "--item", "Assam", "--query", "teas")
    user.crawl(sites.EATS)


def use_portal(root, lines, item):
    """Returns what it then answers, by account, place and path."""
    fields = {"password1": PASSWORD, "password2": PASSWORD, "email": "zoe@example.com"}
    Person(root).post("/signup", username=MEMBER, **fields)
    member, operator = (pinned.logged_in(root, name, "Pune") for name in (MEMBER, OPERATOR))
    member.post(printed(lines, r"/verify/\S+"))
    cafes = member.get("/search.json?q=Señor Bean").json()["lists"][0]["list_id"]
    (mall,) = (client["id"] for client in member.get("/index.json").json()["clients"])
    for followed in (f"lists/{cafes}", f"clients/{mall}", f"items/{item}"):
        submit(member, f"/{followed}/follow")
    submit(member, "/digest")
    submit(member, "/sites", name="Hôpital Zoë", kind="hospital", area="Pune", urls="ward.test")
    operate(operator)
    in_pune = ["/index.json", "/entries.json", f"/clients/{mall}.json", f"/lists/{cafes}.json"]
    in_pune += ["/search.json?q=best in Pune", "/following.json", "/sites.json"]
    in_pune += [f"/items/{item}.json", "/account.json"]
    visits = []
    for name, place, paths in (
        (MEMBER, "Pune", in_pune),
        (MEMBER, "Zürich", ["/entries.json?kind=headline&page=1", "/entries.json?past=1"]),
        (OPERATOR, "Pune", ["/operator.json", "/operator/schedules.json", "/operator/hidden.json"]),
    ):
        person = pinned.logged_in(root, name, place)
        answers = {path: pinned.portal_json(person, path) for path in paths}
        visits.append({"account": name, "place": place, "answers": answers})
    return visits


def operate(operator):
    entry = operator.get("/entries.json").json()["entries"][-1]["id"]
    submit(operator, f"/operator/entries/{entry}", action="hide")
    submit(operator, "/operator/tokens", area="Pune", label="पुणे forum")
    hills = {"name": "hills", "start": sites.HILLS, "depth": 0, "when": "06:30", "time_cap": "10m"}
    submit(operator, "/operator/schedules", **hills, timezone="Europe/Zurich")
    for schedule in operator.get("/operator/schedules.json").json()["schedules"]:
        if schedule["name"] != "teas":
            submit(operator, f"/operator/schedules/{schedule['id']}", action="pause")


def record_store(user, name):
    fill_store(user)
    item = json.loads(user(*pinned.COMMANDS["item"]))["entity"]
    with portal(user.env, "--no-bots") as (root, lines):
        visits = use_portal(root, lines, item)
    answers = {key: pinned.answer(key, user(*words)) for key, words in pinned.COMMANDS.items()}
    text = json.dumps({"commands": answers, "portal": visits})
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
    user.crawl(sites.CAFES, "-O", "lists.jsonl")
    user.crawl(sites.LAKES, "-o", "lists.jsonl")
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
        wait_for(lambda: (folder / "job/job-lists.jsonl").read_bytes().count(b"\n") == 2)
        crawl.send_signal(signal.SIGINT)
        next(line for line in crawl.stderr if b"Stopping" in line)
        for page in held.values():
            page.release()
        crawl.communicate()
    assert crawl.returncode == 130
    outputs = folder / "job/job-outputs.json"
    outputs.write_text(outputs.read_text().replace(str(folder), FOLDER))
    shutil.copytree(folder, FIXTURES / "paused")


def record_names(folder):
    user, flags = User(folder, COLUMNS="200"), {}
    commands = re.findall(r"(?m)^    (\w+) ", user("--help"))
    commands += [f"{name} {sub}" for name, subs in SUBCOMMANDS.items() for sub in subs.split()]
    for command in ["", *commands]:
        lines = re.findall(r"(?m)^  (-\S.*?)(?:  |$)", user(*command.split(), "--help"))
        flags[command] = " ".join(FLAG.findall(" ".join(lines)))
    save("names.json", {"flags": flags})


if __name__ == "__main__":
    FIXTURES.mkdir(exist_ok=True)
    for part in sys.argv[1:]:
        with TemporaryDirectory() as temporary:
            globals()[f"record_{part}"](Path(temporary))
