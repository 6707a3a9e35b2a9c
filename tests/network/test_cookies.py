import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.network.cookies import Cookie, read_login

LINE = "#HttpOnly_.Club.test\tTRUE\t/\tTRUE\t0\tid\ta b"
EXPORTED = {"domain": ".club.test", "name": "id", "value": "a b", "secure": True, "httpOnly": True}


@pytest.mark.parametrize(
    "content",
    [
        f"# Netscape HTTP Cookie File\n\n{LINE}\n".encode(),
        f"{LINE}\r\n\r\n".encode("utf-8-sig"),
        f"{LINE}\r\n".encode("utf-16"),
        LINE.replace("\t", "    ").lower().replace("#httponly", "#HttpOnly").encode(),
        json.dumps({"cookies": [EXPORTED | {"expires": -1}], "origins": []}).encode("utf-8-sig"),
        json.dumps([EXPORTED | {"sameSite": None}]).encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    (path := tmp_path / "cookies").write_bytes(content)
    expected = Cookie("id", "a b", ".club.test", is_secure=True, is_http_only=True)
    assert read_login(path).cookies == [expected]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*'\t\r\n\0[]{}":,0', "TRUE", "nan", '"cookies"', LINE])))
def test_any_file_gives_cookies_or_a_message(tmp_path_factory, parts):
    (path := tmp_path_factory.getbasetemp() / "cookies").write_text("".join(parts))
    try:
        assert all(cookie.value.isprintable() for cookie in read_login(path).cookies)
    except ValueError as error:
        assert str(error).startswith(("line ", "it "))
