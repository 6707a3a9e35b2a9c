import csv
from contextlib import suppress
from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.crawl.start.arguments import Arguments
from topkcrawl.crawl.start.urllist import read_url_list
from topkcrawl.errors import BadInput
from topkcrawl.urls import web_url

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


LOGO, OTHER = "https://cdn.test/logo", "https://c.test/from"


@pytest.mark.parametrize("name", ["urls.csv", "urls.txt"])
@pytest.mark.parametrize(
    "text",
    [
        f"url,note\n{A},good\n{B}\n",
        f"name,url,note\nOne,{A},good\nShort\nTwo,{B},\n",
        f"name,url\nOne,{A}\n{B}\n",
        f"name,url,note\nAcme, Inc,{A},good\nTwo,{B},\n",
        f'url,note\r\n{A},"see\r\n{OTHER}\r\n\r\n# too"\r\n{B},"say ""hi"""\r\n',
        "name,url\nBooking.com,a.test/top-10\nHotels.com,b.test/best?y=1\nNone.com,\n",
        "Site;Website\nBooking.com;a.test/top-10\nHotels.com;b.test/best?y=1\n",
        f"logo,URL ,referrer\n{LOGO},{A},{OTHER}\n{LOGO},{B},android-app://mail\n",
        f"logoUrl\tpageURL\tReferrer URL\n{LOGO}\t{A}\t{OTHER}\n{LOGO}\t{B}\t\n",
        f"Address,Link\n1 High St.,{A}\n2 Low Rd.,{B}\n",
        f"Bild;Ziel\n{LOGO}.png;{A}\n{LOGO}.svg;{B}\n",
        f"Booking.com,{A},{LOGO}.png\nHotels.com,{B},{LOGO}.png\n",
        f"#,url,logo\n#1,{A},{LOGO}\n# 3,{OTHER},\n#2,{B},{LOGO}\n",
        f"sep=;\nMy links;;\n;;\nCafé;Logo;Link\nNone;;\nOne, two;{LOGO};{A}\nÜ;{LOGO};{B}\n",
        f"page.url|logo\r{A}|{LOGO}\r{B}|{LOGO}\r",
        f'url,text\n{A},"{"long " * 30_000}"\n{B},\n',
    ],
    ids=lambda text: text[:30],
)
def test_a_table_gives_its_column_of_pages_alone(text, name):
    assert read_url_list(text, name) == [A, B]


def test_what_a_table_leaves_in_doubt_is_said(caplog):
    assert read_url_list(f"old,new\n{A},{B}\nnone,\n", "u.csv") == [A, B]
    assert caplog.messages == [
        "u.csv: reading the columns old, new; name one url to read it alone",
        "u.csv, line 3 holds no URL: none,",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("u.txt", "{}"),
        ("u.txt", f"Links, 2024\n{{}}\n{A}\n{B}"),
        ("u.csv", f"url\n{{}}\n{A}"),
        ("u.csv", 'url,note\n"{}",good'),
        ("u.csv", "url;note\n{};good"),
    ],
)
def test_commas_stay_inside_urls(name, text):
    url = "http://a.test/0,1518,1.html"
    assert read_url_list(text.format(url), name)[0] == url


def test_a_space_is_part_of_a_url_or_begins_a_remark(caplog):
    assert read_url_list(f"url,note\n{A} inns,\n", "u.csv") == [f"{A}%20inns"]
    assert read_url_list(f"{A} inns.html\n{B} (old)", "u.txt") == [f"{A}%20inns.html", B]
    assert caplog.messages == []
    assert read_url_list(f"{A} very good", "u.txt") == [A]
    assert "u.txt, line 1: what follows a space is read as a remark" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{A}\n\nhtp://b.test", "u.txt, line 3: 'htp://b.test'"),
        ("URL\n", "u.txt holds no URLs"),
        (f"name,url,logo\nBooking.com,,{LOGO}\n", "u.txt holds no URLs"),
        (f'url,note\n{A},"one\ntwo"\nhtp://b.test,\n', "u.txt, line 4: 'htp://b.test'"),
        (f'url,note\n{A},"open\n{B},\n', "u.txt, line 2: a quotation mark is not closed"),
        (f'name,url\n"Open,{A}\n"Two",{B}\n', "u.txt, line 2: a quotation mark is not closed"),
    ],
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


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    st.lists(st.lists(st.sampled_from([OTHER, "x.com", *'é ",;\t\n'])).map("".join), min_size=2),
    st.sampled_from(",;\t"),
)
def test_no_other_cell_changes_what_the_url_column_gives(notes, delimiter):
    urls = [f"{A}/{number}" for number in range(len(notes))]
    rows = [("name", "url", "note"), *zip(notes, urls, reversed(notes), strict=True)]
    csv.writer(saved := StringIO(), delimiter=delimiter).writerows(rows)
    assert read_url_list(saved.getvalue(), "u.csv") == urls
