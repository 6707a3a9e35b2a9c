import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.portal.helpers.running import PASSWORD, PUNE, Person, portal, seeded

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("portal_repeats")]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    with portal(seeded(tmp_path_factory.mktemp("repeats")), "--no-bots") as (root, _):
        yield root


def sender(person, page):
    """Sends forms as the page would, with the cookies that the browser had on opening it."""
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', person.get(page).text)[1]
    cookies = person.session.cookies.get_dict()

    def send(path, cookies=cookies, **fields):
        with requests.Session() as session:
            session.trust_env = False
            fields["csrfmiddlewaretoken"] = token
            return session.post(person.root + path, fields, cookies=cookies, allow_redirects=False)

    return send


def test_signing_up_twice_at_once_logs_both_in(root):
    send = sender(Person(root, PUNE), "/signup")
    fields = {"username": "hasty", "password1": PASSWORD, "password2": PASSWORD}
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: send("/signup", **fields), range(2))
    assert (first.status_code, second.status_code) == (302, 302)
    assert first.cookies["sessionid"] == second.cookies["sessionid"]


def test_a_second_click_may_have_the_cookies_of_the_first_answer(root):
    send = sender(Person(root, PUNE), "/signup")
    fields = {"username": "slower", "password1": PASSWORD, "password2": PASSWORD}
    first = send("/signup", **fields)
    second = send("/signup", first.cookies.get_dict(), **fields)
    assert (first.status_code, second.status_code) == (302, 302)
    assert send("/signup", {}, **fields).status_code == 403


def test_only_the_same_form_in_a_row_is_a_repeat(root):
    boss = Person(root, PUNE)
    boss.log_in("boss")
    send = sender(boss, "/operator")
    for label in ("One", "One", "Two", "One"):
        send("/operator/tokens", area="Pune", label=label)
    tokens = boss.get("/operator.json").json()["tokens"]
    assert [token["label"] for token in tokens] == ["One", "Two", "One"]
