from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.crawl.arguments import Arguments
from topkcrawl.crawl.urllist import read_url_list
from topkcrawl.crawl.urls import web_url
from topkcrawl.errors import BadInput

A, B = "https://a.test/top-10", "https://b.test/best?y=1"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("urls.txt", f"{A}\n{B}".encode()),
        ("urls.txt", f"{A}\r\n\r\n  {B} \r\n{A}\r\n".encode("utf-8-sig")),
        ("urls.txt", f"{A}\r\n{B}\r\n".encode("utf-16")),
        ("urls.txt", f"Städte\n# https://c.test/\n- {A}\n2. <{B}> # später\n".encode("cp1252")),
        ("urls.txt", b"a.test/top-10\nHTTPS://b.test/best?y=1\n"),
        ("urls.txt", f"url,note\n{A},good\n{B},\n".encode()),
        ("urls.txt", f"{A},{B}".encode()),
        ("URLS.CSV", f'{A},"one, two"\n,,\n"{B}",three\n'.encode()),
        ("urls.csv", f"Name;Address\nOne, two;{A}\nThree;{B}\n".encode()),
        ("urls.tsv", f"One\t{A}\t1\nTwo\t{B}\t2\n".encode()),
    ],
)
def test_a_file_is_read_as_people_save_it(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert Arguments.parse(start=str(tmp_path / name)).start == [A, B]


def test_commas_stay_inside_urls():
    assert read_url_list("http://a.test/0,1518,1.html", "u.txt") == ["http://a.test/0,1518,1.html"]


@pytest.mark.parametrize(
    ("text", "message"),
    [(f"{A}\n\nhtp://b.test", "u.txt, line 3: 'htp://b.test'"), ("URL\n", "u.txt holds no URLs")],
)
def test_a_bad_file_is_named(text, message):
    with pytest.raises(BadInput, match=message):
        read_url_list(text, "u.txt")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.sampled_from([A, "http://", "[", '"', ",", ";", "\n", "\0"]) | st.text(max_size=4))
)
def test_any_text_gives_urls_or_a_clear_error(pieces):
    with suppress(BadInput):
        assert all(web_url(url) for url in read_url_list("".join(pieces), "u.csv"))
