import codecs
import gzip
import json

import pytest

from tests.exporters.samples import as_lines, firms, towns
from topkcrawl.errors import BadInput
from topkcrawl.exporters.jsonlines import Reader

CLEAN = as_lines(firms(), towns())


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "a.jsonl").write_bytes(content)
        reader = Reader()
        return list(reader.records(tmp_path / "a.jsonl")), reader.damaged

    return read


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\r"),
        b"\n" + CLEAN.replace(b"\n", b"\n \n"),
        CLEAN.rstrip(),
        gzip.compress(CLEAN, mtime=0),
        b"```json\n# mine\n" + CLEAN + b"// end\n```\n",
    ],
    ids=["windows", "cr", "blank rows", "no last break", "gzip", "remarks"],
)
def test_files_as_people_save_them(read, capsys, content):
    assert read(content) == ([firms(), towns()], 0)
    assert not capsys.readouterr().err


def test_sorted_keys_and_whole_numbers_with_a_point_change_nothing(read):
    original = firms()
    original["items"][0]["attributes"]["Rank"]["value"] = 501
    record = json.loads(json.dumps(original), parse_int=lambda n: (int if n[9:] else float)(n))
    for item in record["items"]:
        item["attributes"] = dict(reversed(item["attributes"].items()))
    (restored,), _ = read(as_lines(record))
    assert json.dumps(restored) == json.dumps(original)


def test_a_last_line_cut_anywhere_is_reported(read, capsys):
    for end in range(len(as_lines(firms())) + 1, len(CLEAN) - 1):
        assert read(CLEAN[:end]) == ([firms()], 0)
        assert "line 2: the last line is cut off" in capsys.readouterr().err
    assert read(gzip.compress(CLEAN)[:-20]) == ([firms()], 0)
    assert "the gzip file is cut off" in capsys.readouterr().err


def test_damaged_lines_are_counted_and_passed_over(read, capsys):
    wrong = towns() | {"items": [{"rank": "one", "name": "a"}]}
    assert read(b'{"cut\n' + as_lines(wrong, 7, firms())) == ([firms()], 3)
    assert 'line 2: an item has no valid "rank"' in capsys.readouterr().err


def test_a_mistyped_last_line_is_damaged_not_cut_off(read):
    assert read(CLEAN[:-2] + b",}\n") == ([firms()], 1)


def test_whole_numbers_may_have_a_point(read):
    (found,), _ = read(as_lines(towns() | {"format": 1.0, "k": 3.0}))
    assert as_lines(found) == as_lines(towns())


def test_half_an_emoji_is_replaced(read):
    (found,), _ = read(json.dumps(towns() | {"title": "a\ud83d"}).encode())
    assert found["title"] == "a?"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN + b'{"format": 2}\n', "line 3 is in format 2"),
        (CLEAN.decode().encode("utf-16"), "UTF-16"),
        (json.dumps([towns()]).encode(), "JSON array"),
        (json.dumps(towns(), indent=1).encode(), "indented JSON"),
        (b"rank,name\n1,a\n", "holds no lists"),
        (b"\x1f\x8bnot really gzip", "damaged gzip"),
    ],
    ids=["later", "utf-16", "array", "indented", "csv", "gzip"],
)
def test_other_files_are_refused_with_the_cause(read, content, words):
    with pytest.raises(BadInput, match=words):
        read(content)
