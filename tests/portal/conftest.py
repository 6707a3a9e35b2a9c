import pytest

from tests.alerts.receivers import hook, new_hook  # noqa: F401
from tests.portal.helpers.browsing import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser
