"""Names the optional extra that a command lacks."""

from importlib.util import find_spec

from topkcrawl.errors import BadInput

MODULES = {
    "cluster": ("distributed", "fastwarc", "fsspec", "psycopg", "redis", "scrapy_redis"),
    "export": ("openpyxl", "pyarrow"),
    "mcp": ("django", "mcp"),
    "semantic": ("huggingface_hub", "safetensors", "threadpoolctl", "tokenizers"),
    "server": (
        "apscheduler",
        "cronsim",
        "dj_database_url",
        "django",
        "maxminddb",
        "ninja",
        "uvicorn",
        "scrapyd",
    ),
    "train": ("joblib", "lightgbm", "sklearn"),
}


def is_installed(extra: str, *modules: str) -> bool:
    return all(map(find_spec, modules or MODULES[extra]))


def require(extra: str, *modules: str, error: type[Exception] = BadInput) -> None:
    """`modules` names those of the extra that are needed, where that is not all."""
    if not is_installed(extra, *modules):
        raise error(f'this needs the "{extra}" extra: in a clone, run pip install ".[{extra}]"')
