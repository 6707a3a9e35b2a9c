from tests.helpers import ROOT
from tests.search.shelf import ANSWERS, LIFECYCLE


def test_postgresql_answers_as_sqlite_does(postgresql_url, run):
    root = str(ROOT)
    result = run("python", "-m", "tests.search.shelf", postgresql_url, env={"PYTHONPATH": root})
    assert result.printed == [{"lifecycle": LIFECYCLE, "answers": ANSWERS}]
