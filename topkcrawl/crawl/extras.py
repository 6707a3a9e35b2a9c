"""Names the optional extra that a command lacks."""

from importlib.util import find_spec

from topkcrawl.crawl.errors import BadInput

MODULES = {
    "export": ("openpyxl", "pyarrow"),
    "server": ("apscheduler", "dj_database_url", "django", "maxminddb", "uvicorn", "scrapyd"),
    "train": ("joblib", "lightgbm", "sklearn"),
}


def require(extra: str) -> None:
    if not all(map(find_spec, MODULES[extra])):
        raise BadInput(f'this needs the "{extra}" extra: in a clone, run pip install ".[{extra}]"')
