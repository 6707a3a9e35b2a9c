import pytest

from topkcrawl.extraction.knowledge import Knowledge


def load(tmp_path, content):
    path = tmp_path / "pairs.csv"
    path.write_bytes(content)
    return Knowledge.load(path)


@pytest.mark.parametrize(
    "content",
    [
        b"synth,Nova Wave 2\n",
        b"```csv\nsynth,\x1b[32mNova Wave 2\x1b[0m\n```\n",
        b'synth,"Nova\nWave 2"',
        b"\xef\xbb\xbfConcept;Instance\r\n\r\n;\r\nSYNTHS;nova wave 2\r\n",
        b'My gear\n\ninstance\tconcept\tnote\n"Nova Wave 2"\tsynth\tloud, heavy\n',
        b'sep=,\n# mine\n synth , "Nova Wave, 2",,\n',
    ],
)
def test_pairs_are_read_as_people_save_them(tmp_path, content):
    instances = load(tmp_path, content).instances("analog synths")
    assert len(instances) == 1
    assert instances.longest_match("1. Nova Wave 2") == (3, 4)


def test_pairs_add_to_the_shipped_table_and_leave_it_alone(tmp_path):
    dogs = load(tmp_path, b"dog,Cavapoo\n").instances("dogs")
    assert dogs.longest_match("Cavapoo") == dogs.longest_match("Beagle") == (1, 1)
    assert Knowledge.load().instances("dogs").longest_match("Cavapoo") == (0, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"synth,Nova\n\nsynth\n", "line 3: no instance"),
        (b"synth,Nova\n,Wave\n", "line 2: no concept"),
        (b"synth,Nova, Wave\n", "line 1: 3 cells"),
        (b'synth,"Nova\nsynth,Wave\n', "line 1: a quote is not closed"),
        (b"synth,Nova\nsynth,Caf\xe9\n", "line 2: not UTF-8"),
        (b"concept,instance\n", "no pairs"),
    ],
)
def test_a_bad_file_names_the_line_and_cause(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        load(tmp_path, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"absent\.csv: No such file"):
        Knowledge.load(tmp_path / "absent.csv")
