"""Schemathesis sends what the description allows, and what it forbids."""

import subprocess

import pytest

from tests.helpers import BIN
from tests.portal.http_api.conftest import served

# No name is looked up or connected to: each `url` and `to` that is generated becomes the test's.
HOOKS = """
import schemathesis

@schemathesis.hook
def before_call(context, case, kwargs):
    for key in ("url", "to") if isinstance(case.body, dict) else ():
        if isinstance(case.body.get(key), str) and 0 < len(case.body[key]) <= 2000:
            case.body[key] = case.body[key] if "\\0" in case.body[key] else {url!r}
"""


@pytest.mark.slow
def test_the_api_does_what_its_description_says(tmp_path, allowed):
    (tmp_path / "hooks.py").write_text(HOOKS.format(url=allowed.url()))
    with served(tmp_path, "--no-bots", TOPK_API_RATE="1000000") as api:
        command = [BIN / "schemathesis", "run", f"{api.root}/api/v1/openapi.json"]
        command += ["--header", f"Authorization: Bearer {api.token}"]
        command += ["--max-examples=20", "--seed=1", "--request-timeout=120", "--no-color"]
        # A schema cannot say that an interval, a time or a page's address makes sense.
        command += ["--exclude-checks=positive_data_acceptance"]
        environment = api.environment | {"SCHEMATHESIS_HOOKS": "hooks", "PYTHONPATH": str(tmp_path)}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stdout + done.stderr
