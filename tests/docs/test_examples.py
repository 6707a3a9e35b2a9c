"""The guide's examples do what the guide says. `examples.py` describes which blocks are run."""

import pytest

from tests.docs.examples import Step, check, matches, steps
from tests.helpers import ROOT

TUTORIAL = "docs/guide/tutorial.md"
GUIDE = sorted(page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/guide/*.md"))


def test_the_tutorial(tmp_path, environment):
    """Without a browser, to stay quick."""
    check(steps(TUTORIAL), tmp_path, environment | {"TOPK_RENDER": "never"})
    assert "Fenwick Steel" in (tmp_path / "practice/inbox.txt").read_text("utf-8")


def test_the_readme(tmp_path, environment):
    (example,) = steps("README.md")
    check([example], tmp_path, environment)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in GUIDE if page != TUTORIAL and steps(page)])
def test_a_page_of_the_guide(page, tmp_path, environment):
    check(steps(TUTORIAL, "Start the practice site") + steps(page), tmp_path, environment)


@pytest.mark.parametrize("step", [Step("echo one", "two\n"), Step("false", "")])
def test_other_output_and_a_failure_are_noticed(step, tmp_path, environment):
    with pytest.raises(AssertionError, match=step.command):
        check([step], tmp_path, environment)


def test_only_times_and_what_is_left_out_may_differ():
    assert matches("1 list in 3.2 s\n...\nDone\n", "1 list in 0.4 s\nDone\n")
    assert not matches("1 list in 3.2 s\n...\n", "2 lists in 3.2 s\n")
    assert not matches("Done\n", "Done\nA warning\n")
