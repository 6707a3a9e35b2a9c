import codecs

import pytest
from scrapy.http import HtmlResponse

from topkcrawl.sources.content import Content

RUSSIAN = "<title>Десять лучших чайников для дома и дачи</title><p>Этот чайник греет быстрее всех."


@pytest.mark.parametrize("content_type", [b"", b"text/html", b"text/html; charset=koi8-r"])
@pytest.mark.parametrize(
    "body",
    [
        b"<p>plain",
        RUSSIAN.encode(),
        RUSSIAN.encode("cp1251"),
        RUSSIAN.encode("utf-16"),
        codecs.BOM_UTF8 + RUSSIAN.encode(),
        b'<meta charset="windows-1251">' + RUSSIAN.encode("cp1251"),
        b'<meta charset="utf-16"><p>caf\xc3\xa9',
        b'<meta charset="utf-8"><p>caf\xe9',
    ],
)
def test_a_saved_page_is_decoded_as_scrapy_decodes_a_fetched_one(body, content_type):
    fetched = HtmlResponse("http://a.example/", body=body, headers={"Content-Type": content_type})
    assert Content(fetched.url, body, content_type).text == fetched.text
