"""The portal's pages and their states. A new route belongs in PAGES or in NO_PAGES."""

import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from tests.helpers.waiting import wait_for
from tests.portal.helpers.running import PUNE, Person, printed
from tests.portal.helpers.seed_following import happen


@dataclass
class Page:
    role: str  # a stranger is a visitor whose address gives no area
    path: str
    pressed: str = ""  # a button; the page that it leads to is the one checked
    typed: dict = field(default_factory=dict)
    status: int = 200

    def __str__(self):
        return f"{self.role} {self.path} {self.pressed}".strip()


PAGES = [
    Page("stranger", "/"),
    Page("stranger", "/area"),
    Page("stranger", "/area", "Go", {"place": "Portlnd"}),
    Page("stranger", "/search?q=restaurants near me"),
    Page("visitor", "/"),
    Page("visitor", "/search"),
    Page("visitor", "/search?q=top 5 restaurants in Pune"),
    Page("member", "/consensus?q=restaurants in Pune"),
    Page("visitor", "/consensus?q=restaurants in Pune&since=soon", status=400),
    Page("visitor", "/search?q=Indigo Loom"),
    Page("visitor", "/search?q=Indgo Lom"),
    Page("visitor", "/search?q=xyzzy"),
    Page("visitor", "/search?topic=restaurant"),
    Page("visitor", "/items/{item}"),
    Page("visitor", "/lists/{list}"),
    Page("visitor", "/nowhere", status=404),
    Page("visitor", "{widget}"),
    Page("visitor", "/signup"),
    Page("visitor", "/signup", "Sign up", {"username": "boss", "password1": "1", "password2": "2"}),
    Page("visitor", "/login?next=/following"),
    Page("visitor", "/login", "Log in", {"password": "wrong", "username": "nobody"}),
    Page("visitor", "/password"),
    Page("visitor", "/password/sent"),
    Page("visitor", "{reset}"),
    Page("visitor", "/password/MQ/used-up"),
    Page("visitor", "/password/done"),
    Page("visitor", "{verify}"),
    Page("visitor", "/verify/used-up"),
    Page("visitor", "/digest/{digest}"),
    Page("member", "/entries"),
    Page("member", "/clients/{client}"),
    Page("member", "/lists/{list}"),
    Page("member", "/lists/1?sort=-2"),
    Page("member", "/items/{item}", "Follow"),
    Page("member", "/following"),
    Page("member", "/sites"),
    Page("member", "/operator", status=403),
    Page("member", "/operator/entries/1", status=405),
    Page("member", "/logout"),
    Page("member", "/account"),
    Page("member", "/account/password"),
    Page("member", "/account/email"),
    Page("owner", "/following"),
    Page("owner", "/sites"),
    Page("owner", "/sites", "Register", {"name": "Post", "area": "Xyzzy", "urls": "no address"}),
    Page("owner", "/sites", "Remove"),
    Page("owner", "/sites/{site}"),
    Page("owner", "/sites/{site}/edit"),
    Page("owner", "/account/delete"),
    Page("operator", "/", "Hide"),
    Page("operator", "/operator"),
    Page("operator", "/operator", "Reject"),
    Page("operator", "/operator/clients/{client}"),
    Page("operator", "/operator/clients/{site}"),
    Page("operator", "/operator/clients/{site}", "Check"),
    Page("operator", "/operator/hidden"),
    Page("operator", "/operator/tokens"),
    Page("operator", "/operator/lists"),
    Page("operator", "/operator/lists", "Read the page", {"url": "no address"}),
    Page("operator", "{with_list}"),
    Page("operator", "{without_list}"),
    Page("operator", "{unread}"),
    Page("operator", "/operator/schedules"),
    Page("operator", "/operator/schedules", "Add", {"name": "Books", "start": "no address"}),
    Page("operator", "/operator/schedules", "Remove"),
    Page("operator", "/operator/schedules/1"),
    Page("operator", "/operator/schedules/1/edit"),
]
# Besides the JSON twins. Where one of these asks first, a button in PAGES leads to the question.
NO_PAGES = {
    # For programs
    "api/v1/",
    "healthz",
    "live",
    "consensus.<slug:ending>",
    "lists/<int:list_id>.<slug:ending>",
    "operator/lists/<slug:preview_id>.jpg",
    r"^feeds/(?P<token>[\w-]{32})\.atom$",
    r"^ping/(?P<secret>[\w-]{32})$",
    # They take a form, and return to a page.
    "digest",
    "account/email/keep",
    "account/email/send",
    "clients/<int:client_id>/follow",
    "items/<slug:entity>/follow",
    "lists/<int:list_id>/follow",
    "operator/hidden/lists/<int:list_id>",
    "operator/hidden/sites/<site>",
}


def prepare(root, lines, environment):
    """Gives each user something to see. Returns what the paths in PAGES are filled with."""

    def mailed(start):
        return printed(lines, rf"{start}\S+")

    member = Person(root, PUNE).sign_up("member", email="member@example.com")
    links = {"verify": mailed("/verify/")}
    Person(root).sign_up("forgetful", email="forgetful@example.com").post(mailed("/verify/"))
    Person(root).post("/password", email="forgetful@example.com")
    links["reset"] = mailed("/password/")
    reader = Person(root, PUNE).sign_up("reader", email="reader@example.com")
    reader.post(mailed("/verify/"))
    reader.post("/digest")
    with closing(sqlite3.connect(f"{environment['TOPK_DATA_DIR']}/store.db")) as store:
        secrets = store.execute("SELECT digest_secret FROM portal_member WHERE wants_digest")
        (links["digest"],) = secrets.fetchone()
    front = member.get("/index.json").json()
    ids = {"list": front["lists"][0]["list_id"], "client": front["clients"][0]["id"]}
    ids["item"] = re.search(r'href="/items/([\w-]+)', member.get("/lists/1").text)[1]
    for path in ("/lists/1", "/lists/{list}", "/clients/{client}"):
        assert member.post(f"{path.format(**ids)}/follow").ok
    edit = {"kind": "edited", "field": "floor", "old": "1", "new": "2"}
    changes = [("A sale", {}), ("Café Zoë", edit)]
    happen(
        environment,
        ("read_mall", front["clients"][0]["name"], changes),
        ("read_list", ["Yew", "Cedar", "Ash", "Beech"], {"prices": {"Ash": "$7"}}),
    )
    assert all(news in member.get("/following").text for news in ("Café Zoë", "Yew"))

    owner, operator = Person(root, PUNE).sign_up("owner"), Person(root, PUNE)
    for name in ("Gazette", "Herald", "Mirror"):
        owner.post("/sites", name=name, kind="news", area="Pune", urls=f"{root}/{'offers' * 20}")
    ids["site"], rejected, _ = (site["id"] for site in owner.get("/sites.json").json()["sites"])
    operator.log_in("boss")
    operator.post(f"/operator/clients/{ids['site']}", action="approve")
    operator.post(f"/operator/clients/{rejected}", action="reject", reason="It has no news.")
    entry = operator.get("/entries.json").json()["entries"][0]
    operator.post(f"/operator/entries/{entry['id']}", action="hide")
    operator.post("/operator/tokens", area="Pune", label="Town forum")
    (token,) = operator.get("/operator.json").json()["tokens"]
    links["widget"] = urlsplit(token["widget"]).path
    return ids | links | pasted(operator)


def pasted(operator):
    """The pages of three addresses that the operator has pasted. The one with a list is watched."""
    chart, notebook = (e["url"] for e in operator.get("/operator/lists.json").json()["examples"])
    urls = {"with_list": chart, "without_list": notebook, "unread": f"{operator.root}/nowhere"}
    paths = {}
    for name, url in urls.items():
        paths[name] = path = urlsplit(operator.post("/operator/lists", url=url).url).path
        wait_for(lambda path=path: operator.get(f"{path}.json").json()["state"] != "reading")
    assert "Watching" in operator.post(paths["with_list"], action="watch", every=21_600).text
    return paths
