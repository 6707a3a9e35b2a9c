import pytest

from tests.store import scenarios


@pytest.fixture
def save(store):
    from topkcrawl.store.saving import save_record

    return save_record


@pytest.fixture
def analyst(run, tmp_path):
    return scenarios.Analyst(run, f"sqlite:///{tmp_path / 'new folder' / 'topk.db'}", tmp_path)
