"""Runs what the Dockerfile, the compose file and the unit run, without Docker or systemd."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
import yaml

from tests.helpers import ROOT
from tests.helpers.waiting import free_port, wait_for
from tests.mockserver.pages import list_page
from tests.mockserver.tripwire import ALLOWED
from tests.portal.http_api.conftest import Caller

SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
UNIT = (ROOT / "deploy/topkcrawl.service").read_text()
PREFIX = "/opt/topkcrawl"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The folder that the Dockerfile's script makes from the files that an image is given."""
    clone, folder = tmp_path_factory.mktemp("src"), tmp_path_factory.mktemp("opt")
    for name in re.findall(r"(?m)^!(.+)", (ROOT / ".dockerignore").read_text()):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, clone / name)
    [line] = re.findall(r"(?m)^RUN (sh .*)", (ROOT / "Dockerfile").read_text())
    command = line.replace("/src", str(clone)).replace(PREFIX, str(folder))
    settings = {"PYTHON": sys.executable, "PIP_COMPILE": "0"}
    subprocess.run(command, shell=True, check=True, env=os.environ | settings)
    return folder


@pytest.fixture
def environment(environment):
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # the install has compiled nothing
    return environment | {"TOPK_ALLOWED_NETWORKS": ALLOWED}


@contextmanager
def running(command, port, **options):
    """Runs a service's command on loopback and a free port. It must end well on SIGTERM."""
    command = [word.replace("0.0.0.0", "127.0.0.1") for word in command]
    with subprocess.Popen([*command, "--port", str(port)], **options) as service:
        try:
            yield
        finally:
            service.terminate()
    assert service.returncode == 0


def watch_a_page(port, environment, site):
    site.pages = {"/": list_page()}
    api = Caller(f"http://127.0.0.1:{port}", environment)
    wait_for(lambda: api.get("lists").ok)
    assert api.post("extract", url=site.url()).json()["lists"][0]["rendered"]
    assert api.post("watches", url=site.url()).ok
    wait_for(lambda: api.get("search", q="cities").json()["lists"])
    assert api.get("item", name="Lis\0bon").status_code == 422
    return api


def test_the_containers_work_together_and_are_restored_from_a_backup(
    installed, environment, postgresql_url, allowed, tmp_path
):
    server, _, database = postgresql_url.rpartition("/")
    environment |= {"TOPK_DATABASE_URL": postgresql_url}
    environment |= {"PATH": f"{installed}/bin:{environment['PATH']}"}
    options, port = {"env": environment, "cwd": tmp_path}, free_port()
    with ExitStack() as services:
        services.enter_context(running(SERVICES["portal"]["command"], port, **options))
        services.enter_context(running(SERVICES["daemon"]["command"], 0, **options))
        api = watch_a_page(port, environment, allowed)
        check = [
            word.replace("8000", str(port)) for word in SERVICES["portal"]["healthcheck"]["test"]
        ]
        subprocess.run(check[1:], check=True, **options)

    guide = (ROOT / "docs/guide/running.md").read_text()
    dump, restore = re.findall(r"docker compose exec -T db (.*)", guide)
    environment |= {"PGHOST": "127.0.0.1", "PGPORT": server.rpartition(":")[2]}
    script = f"{dump.replace('topk >', f'{database} >')} && createdb -U topk topk && {restore}"
    subprocess.run(script, shell=True, check=True, **options)
    environment["TOPK_DATABASE_URL"] = f"{server}/topk"
    assert "Lisbon" in api.command("search", "cities", "--json")


def test_the_unit_is_valid_and_its_command_does_everything(
    installed, environment, allowed, tmp_path
):
    unit = UNIT.replace(PREFIX, str(installed))
    command, port = shlex.split(re.findall("ExecStart=(.*)", unit)[0]), free_port()
    with running(command, port, env=environment, cwd=tmp_path):
        watch_a_page(port, environment, allowed)
    if not shutil.which("systemd-analyze"):
        pytest.skip("the command works, but systemd is not here to check the unit")
    (path := tmp_path / "topkcrawl.service").write_text(unit)
    done = subprocess.run(["systemd-analyze", "verify", path], capture_output=True, text=True)
    assert done.returncode == 0 and path.name not in done.stderr, done.stderr


def test_compose_accepts_its_file(tmp_path):
    compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    version = subprocess.run(f"{' '.join(compose)} version", shell=True, capture_output=True)
    if b"Docker Compose version" not in version.stdout:
        pytest.skip("Compose 2 or later is not installed")
    shutil.copy(ROOT / "compose.yaml", tmp_path)
    (tmp_path / ".env").write_text("POSTGRES_PASSWORD=a@b/c\nTOPK_RENDER=never\n")
    printed = subprocess.check_output([*compose, "config", "--format=json"], cwd=tmp_path)
    daemon = json.loads(printed)["services"]["daemon"]["environment"]
    assert (daemon["PGPASSWORD"], daemon["TOPK_RENDER"]) == ("a@b/c", "never")
