import json
import subprocess
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.helpers.waiting import free_port, wait_for


def call(url, **form):
    data = urlencode(form).encode() if form else None
    with build_opener(ProxyHandler({})).open(url, data, timeout=60) as response:
        return json.load(response)


@pytest.fixture
def scrapyd(tmp_path, venv_with_libraries, environment):
    """A node whose installed topkcrawl is broken, so that code and data must come from the egg."""
    port = free_port()
    (node := tmp_path / "node").mkdir()
    (node / "scrapyd.conf").write_text(
        f"[scrapyd]\nhttp_port = {port}\nitems_dir = items\npoll_interval = 0.2\n"
    )
    (installed := tmp_path / "installed" / "topkcrawl").mkdir(parents=True)
    (installed / "__init__.py").write_text("raise ImportError('this is not the egg')")
    environment = environment | {"PYTHONPATH": str(installed.parent)}
    command = [venv_with_libraries / "python", "-m", "scrapyd"]
    with subprocess.Popen(command, cwd=node, env=environment) as server:
        try:
            wait_for(lambda: call(f"http://127.0.0.1:{port}/daemonstatus.json"))
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


def test_a_deployed_egg_renders_the_demo_site_and_writes_json_lines(
    scrapyd, project, run, tmp_path
):
    config = project / "scrapy.cfg"
    config.write_text(config.read_text().replace("http://127.0.0.1:6800/", scrapyd))
    deployed = run("scrapyd-deploy", cwd=project)
    assert json.loads(deployed.stdout)["spiders"] == 2

    job = call(scrapyd + "schedule.json", project="topkcrawl", spider="topk", depth=1)["jobid"]
    wait_for(lambda: call(f"{scrapyd}status.json?job={job}")["currstate"] == "finished")

    items = tmp_path / f"node/items/topkcrawl/topk/{job}.jl"
    log = (tmp_path / f"node/logs/topkcrawl/topk/{job}.log").read_text()
    assert "ERROR" not in log
    assert f"Lists go to {items.as_uri()}" in log
    (kept,) = tmp_path.glob(f"data/jobs/*-{job}.jsonl")
    assert kept.read_bytes() == items.read_bytes()
    records = map(json.loads, items.read_bytes().splitlines())
    (lakes,) = [record for record in records if record["url"].endswith("/lakes.html")]
    assert (lakes["rendered"], lakes["items"][0]["name"]) == (True, "Lake Superior")
