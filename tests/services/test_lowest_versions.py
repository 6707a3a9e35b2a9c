"""The commands and the portal work with the lowest version that we declare of each dependency."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from playwright.sync_api import sync_playwright

from tests.helpers import ROOT

TEST_TOOLS = ["aiosmtpd", "hypothesis", "jsonschema", "mmdb-writer", "pytest", "trustme"]
# Quick tests that reach most dependencies: the first runs the commands and the portal.
SMOKE_TESTS = [
    "tests/release",
    "tests/crawl/archives/test_archives_command.py",
    "tests/local/entries/test_calendars.py",
    "tests/explain",
    "tests/portal/test_geo.py",
    "tests/training/test_saved_layout.py",
    "tests/training/test_training.py",
]


def lowest_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = (lines for name, lines in project["optional-dependencies"].items() if name != "dev")
    for lines in (project["dependencies"], *extras):
        for requirement in map(Requirement, lines):
            if requirement.name != project["name"]:
                (minimum,) = (s.version for s in requirement.specifier if s.operator == ">=")
                yield f"{requirement.name}=={minimum}"


def test_the_declared_minimums_install_together_and_work(project, venv, environment):
    shutil.copytree(ROOT / "tests", project / "tests")
    pip = [sys.executable, "-m", "pip", "--python", venv / "python", "install", "--quiet"]
    wanted = ["--editable", f"{project}[all]", *lowest_versions(), *TEST_TOOLS]
    subprocess.run([*pip, "--no-compile", *wanted], check=True)
    # Otherwise each process that a test starts would compile the libraries again.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with sync_playwright() as playwright:  # another Playwright would look for another download
        if Path(browser := playwright.chromium.executable_path).is_file():
            environment.setdefault("TOPK_BROWSER_PATH", browser)
    pytest = [venv / "pytest", "-q", "-m", "not slow", *SMOKE_TESTS]
    assert subprocess.run(pytest, cwd=project, env=environment).returncode == 0
