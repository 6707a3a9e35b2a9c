"""Copies of the project, and environments that do not have the checkout on their path."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = ("topkcrawl", "spiders", "pipelines")
FILES = ("pyproject.toml", "setup.py", "scrapy.cfg", "LICENSE", "README.md")


@pytest.fixture
def project(tmp_path):
    """A copy, since building leaves files beside the source."""
    copy = tmp_path / "project"
    for name in PACKAGES:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in FILES:
        if (ROOT / name).exists():
            shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture
def venv(tmp_path):
    """The bin folder of an empty virtual environment."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    return tmp_path / "venv" / "bin"


@pytest.fixture
def venv_with_libraries(venv):
    """It borrows this environment's libraries. Their .pth files are not run, so not topkcrawl."""
    (packages,) = venv.parent.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    probe = [venv / "python", "-c", "import scrapy; import topkcrawl"]
    assert b"'topkcrawl'" in subprocess.run(probe, cwd=venv, capture_output=True).stderr
    return venv
