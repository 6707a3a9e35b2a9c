"""What must hold of a release's store, on SQLite and on PostgreSQL."""

import shutil
from pathlib import Path

from tests.alerts.receivers import Mailbox, mail_server
from tests.helpers.waiting import free_port
from tests.portal.helpers.running import Person, portal
from tests.release import pinned, sites
from tests.release.pinned import COMMANDS, MEMBER, OPERATOR, PORTAL, QUICK, assert_holds, submit


class ReleasedStore:
    """Runs commands on the store at `url`, with the release's rules and aliases beside it."""

    def __init__(self, release, url, run, environment, site):
        self.released = pinned.load(release, f"{url.partition(':')[0]}.json")
        self.run, self.web = run, sites.Web(site, sites.last_day())
        self.env = environment | self.web.env | {"TOPK_DATABASE_URL": url}
        if (data := pinned.FIXTURES / release / "data").exists():
            shutil.copytree(data, environment["TOPK_DATA_DIR"])

    def __call__(self, *arguments):
        result = self.run("topkcrawl", *arguments, env=self.env)
        assert result.status == 0, result.stderr
        return result.stdout

    def ask(self, name):
        return pinned.answer(name, self(*COMMANDS[name]))

    def assert_as_released(self, *names):
        for name in names:
            assert_holds(self.ask(name), self.released["commands"][name], name)

    def portal(self):
        return portal(self.env, "--no-bots")


def commands_print_the_same(store):
    store.assert_as_released(*store.released["commands"])


def the_portal_answers_the_same(store):
    with store.portal() as (root, _):
        people, answers = {}, {}
        for visit in store.released["portal"]:
            if (name := visit["account"]) not in people:
                people[name] = pinned.logged_in(root, name)
            submit(people[name], "/area", place=visit["place"])
            if "digest" in visit["answers"].get("/following.json", ()):
                # The release moved a digest to each town that was chosen. Now the member asks.
                assert pinned.portal_json(people[name], "/following.json")["digest"]["on"]
                submit(people[name], "/digest")
            for path, released in visit["answers"].items():
                kept = pinned.without_removed_keys(path, released)
                assert_holds(pinned.portal_json(people[name], path), kept, path)
            answers |= visit["answers"]
        member = people[MEMBER]
        submit(member, "/area", place="Pune")
        _pages_are_shown(member, answers["/following.json"])
        _secret_addresses_work(Person(root), answers["/operator.json"])
        _accounts_work(member, Person(root))


def _pages_are_shown(member, following):
    cafes, mall = (following[kind][0]["id"] for kind in ("lists", "clients"))
    for words, paths in {
        "Flat ₹500 off": ["/", "/entries", f"/clients/{mall}", "/following"],
        "Señor Bean": ["/search?q=cafés", f"/lists/{cafes}.csv", f"/lists/{cafes}.md"],
        "Hôpital Zoë": ["/sites"],
    }.items():
        for path in paths:
            assert words in member.get(path).text, path
    for sort, first, last in (("2", "Chai पे", "Crème"), ("-2", "Crème", "Chai पे")):
        table = member.get(f"/lists/{cafes}?sort={sort}").text.partition("<tbody")[2]
        assert table.index(first) < table.index("Vaishali") < table.index(last)
    with member.get("/live", stream=True) as stream:
        assert stream.headers["Content-Type"].startswith("text/event-stream")
        assert any(line.startswith(b"data:") for line in stream.iter_lines(chunk_size=1))


def _secret_addresses_work(stranger, overview):
    (token,) = overview["tokens"]
    for kind in ("feed", "widget"):
        assert "Flat ₹500 off" in stranger.get(token[kind].removeprefix(PORTAL)).text
    for client in overview["clients"]:
        status = stranger.get(client["ping_url"].removeprefix(PORTAL)).status_code
        assert status == (409 if client["health"] == "unapproved" else 202)


def _accounts_work(member, newcomer):
    for path in ("/area", "/signup", "/login", "/password", "/healthz"):
        assert newcomer.get(path, allow_redirects=False).status_code == 200, path
    assert member.get("/operator.json").status_code == 403
    submit(member, "/logout")
    assert member.get("/sites.json").status_code == 401
    newcomer.log_in(OPERATOR, "not the password")
    assert newcomer.get("/sites.json").status_code == 401
    newcomer.sign_up("nouveau")


def kept_pages_are_renewed_and_read_after_a_304(store):
    """By the crawl and the bots alike, and neither changes anything.

    A release kept `no-store` pages too, so each of its copies is fetched whole once.
    """
    pages = [sites.CAFES, sites.TEAS]
    stored = store.released["commands"]["export"]
    again = [record for record in stored if record["url"] in (sites.CAFES_IN_ASCII, sites.TEAS)]
    for status in (200, 304):
        printed = pinned.json_lines(store("crawl", *pages, "-a", "depth=0", *QUICK))
        store("client", "poll")
        assert {store.web.statuses[url] for url in [*pages, sites.MALL, sites.PAPER]} == {status}
        assert pinned.names_by_url(printed) == pinned.names_by_url(again)
    store.assert_as_released("changes", "history", "entries")


def a_kept_response_is_the_baseline(store):
    """So a price that changes on the day of an upgrade is reported."""
    (pairs := Path(store.env["TOPK_DATA_DIR"]).parent / "pairs.csv").write_text("rivers,Nile")
    store.web.pages[sites.CAFES] = sites.cafes(sites.LATER_PRICES | {"Vaishali": 95})
    store("crawl", sites.CAFES, "-a", "depth=0", "-s", f"TOPK_KNOWLEDGE={pairs}", *QUICK)
    (change,) = store.ask("changes")[len(store.released["commands"]["changes"]) :]
    assert (change["old"], change["new"], change["read_differently"]) == ("₹180", "₹95", False)


def its_lists_and_schedules_go_on(store):
    """A schedule's run adds to the list that the release began, and a stale list comes back."""
    store.web.pages = sites.first_day()
    store.web.pages[sites.TEAS] = store.web.pages[sites.TEAS].replace("Assam", "Nílgiri")
    store("schedule", "run", "teas")
    store("crawl", sites.LAKES, "-a", "depth=0", *QUICK)
    released = store.released["commands"]
    changes = store.ask("changes")[len(released["changes"]) :]
    assert sorted((change["kind"], change["name"]) for change in changes) == [
        ("added", "Nílgiri"),
        ("removed", "Assam"),
    ]
    assert [record["url"] for record in released["export"] if record["stale"]] == [sites.LAKES]
    now = {record["id"]: record["stale"] for record in store.ask("export")}
    assert now == {record["id"]: False for record in released["export"]}


def an_alert_sends_only_what_was_waiting(store):
    """It has told of the cafés' changes and of the stale lakes already."""
    with mail_server(mailbox := Mailbox(port := free_port()), port):
        store.env["TOPK_SMTP_URL"] = f"smtp://127.0.0.1:{port}"
        store("alert", "send")
    (mail,) = mailbox.messages
    text = mail.get_body(["plain"]).get_content()
    assert mail["To"] == "zoe@example.com" and "Þorri's" in text and "Irani Chai Ghar" in text
    assert not [url for url in (sites.GUIDE, sites.MERGED) if url in text]


def a_mended_client_stays_mended(store):
    doctors = ["Dr. Léa Roth", *sites.DOCTORS[1:], "Dr. Omar Aziz"]
    store.web.pages[sites.CLINIC] = sites.clinic(doctors)
    store("client", "poll", "Clinique du Lac")
    entries = pinned.json_lines(store("client", "entries", "--json", "--client", "Clinique du Lac"))
    assert sorted(entry["title"] for entry in entries) == sorted(doctors)


def its_false_merges_are_undone(store):
    changes = pinned.json_lines(store("changes", "--json"))
    assert sorted((c["kind"], c["name"]) for c in changes if c["url"].startswith(sites.MERGED)) == [
        ("added", "Foxglove"),
        ("moved", "Home"),
        ("moved", "Home"),
        ("removed", "Emberlink"),
    ]
