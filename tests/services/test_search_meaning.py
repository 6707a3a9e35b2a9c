"""Search with the default model, which is downloaded if need be."""

import pytest

from tests.helpers import ROOT
from topkcrawl.config import Config

ANSWERS = {
    "where to eat in Pune in 2023": {"pune23", "pune", "cheap"},
    "highest skyscrapers in Asia": {"asia"},
    "die besten Programmiersprachen": {"code"},
    "криптовалюты": {"coins"},
    "coffee shops in Munich": {"munich"},
    "où manger à Pune": {"pune25", "pune23", "pune", "cheap"},
    "best hotels in Mumbai": set(),
    "where to eat in Nagpur": set(),
    "how to train a puppy": set(),
}


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_store_filled_without_a_model_answers_by_meaning(database, request, run, tmp_path):
    is_sqlite = database == "sqlite"
    url = f"sqlite:///{tmp_path}/s.db" if is_sqlite else request.getfixturevalue("postgresql_url")
    run("python", "-m", "tests.search.shelf", url, env={"PYTHONPATH": str(ROOT)})
    env = {"TOPK_DATABASE_URL": url, "TOPK_SEARCH_MODEL": Config().search_model}
    for query, right in ANSWERS.items():
        result = run("topkcrawl", "search", query, "--json", "--limit", "1", env=env)
        sites = {record["url"][len("https://") : -len(".test/")] for record in result.printed}
        assert "words alone" not in result.stderr
        assert sites & right if right else not sites, query
