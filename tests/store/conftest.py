import pytest

from tests.store import scenarios
from tests.store.records import save_record


@pytest.fixture
def save(store):
    return save_record


@pytest.fixture
def analyst(run, tmp_path):
    return scenarios.Analyst(run, f"sqlite:///{tmp_path / 'new folder' / 'topk.db'}", tmp_path)
