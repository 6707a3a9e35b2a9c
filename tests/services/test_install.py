import subprocess
import sys
import zipfile

from tests.helpers import ROOT

CONSTRAINTS = ROOT / "constraints.txt"


def install(venv, *arguments):
    pip = [sys.executable, "-m", "pip", "--python", venv / "python"]
    subprocess.run([*pip, "install", "--quiet", *arguments], check=True, cwd=venv)


def check_demo_crawl(run, venv):
    result = run(venv / "topkcrawl", "crawl")
    assert result.status == 0
    (lakes,) = [record for record in result.printed if record["url"].endswith("/lakes.html")]
    assert (lakes["rendered"], lakes["items"][0]["name"]) == (True, "Lake Superior")


def test_the_wheel_is_whole_and_crawls_with_only_what_it_declares(project, venv, run, tmp_path):
    sources = {
        str(path.relative_to(project)) for path in project.glob("topkcrawl/**/*") if path.is_file()
    }
    subprocess.run([sys.executable, "-m", "build", "-o", tmp_path / "dist", project], check=True)
    (wheel,) = tmp_path.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert sources <= packed
    assert all(name.startswith("topkcrawl/") for name in packed)

    install(venv, "--no-compile", "--constraint", CONSTRAINTS, wheel)
    check_demo_crawl(run, venv)


def test_an_install_from_a_git_url_crawls(project, venv_with_libraries, run):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy", "--no-gpg-sign"]):
        subprocess.run([*git, *command], cwd=project, check=True)

    install(venv_with_libraries, "--no-deps", "--ignore-installed", f"git+{project.as_uri()}")
    check_demo_crawl(run, venv_with_libraries)
