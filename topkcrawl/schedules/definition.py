"""Checks what a schedule is to crawl, so that a mistake shows now and not at six in the morning."""

import re
import unicodedata
from typing import Any

from topkcrawl.config import Config
from topkcrawl.crawl.checks import prepare_settings
from topkcrawl.crawl.start.arguments import Arguments, split_start
from topkcrawl.errors import BadInput
from topkcrawl.messages import masked
from topkcrawl.settings import project_settings
from topkcrawl.sources.inputs import is_file, local_path

MARK = "\N{COMBINING GRAVE ACCENT}"  # stands for any, such as the vowel signs of Hindi and Thai
# It names a folder, too.
NAME = re.compile(rf"\w(?:[\w{MARK} .-]{{0,62}}[\w{MARK}])?")
RESERVED = {
    "CLOSESPIDER_TIMEOUT": "use --time-cap",
    "FEEDS": "each run writes its own JSON-lines file",
    "JOBDIR": "each run starts afresh",
    "LOG_FILE": "each run writes its own log",
    "TOPK_DATABASE_URL": "put it in the environment, where the daemon needs it too",
    "TOPK_JUDGE_KEY": "put it in the environment of the daemon, and of each Scrapyd node",
    "TOPK_REDIS_URL": "put it in the environment of the daemon, or of `schedule run`",
    "TOPK_DATA_DIR": "put it in the environment, where the daemon needs it too",
}


def checked_name(name: str) -> str:
    if not NAME.fullmatch(_with_marks_alike(name)):
        raise BadInput(f"a name has up to 64 letters, digits, and - _ . between them, not {name!r}")
    return name


def name_words(text: str) -> list[str]:
    """The words of the text that a schedule's name may hold."""
    words = re.finditer(rf"\w[\w{MARK}]*", _with_marks_alike(text))
    return [text[word.start() : word.end()] for word in words]


def _with_marks_alike(text: str) -> str:
    return "".join(MARK if unicodedata.category(char)[0] == "M" else char for char in text)


def checked_arguments(pairs: list[str]) -> dict[str, Any]:
    """The -a arguments as a dict. Files get absolute paths, and are read again for each run."""
    arguments: dict[str, Any] = _as_dict(pairs, "-a")
    if "start" not in arguments:
        raise BadInput("say what to crawl, with -a start=URL")
    starts = [pair.partition("=")[2] for pair in pairs if pair.startswith("start=")]
    arguments["start"] = [
        str(local_path(entry).absolute()) if is_file(entry) else entry
        for start in starts
        for entry in split_start(start)
    ]
    Arguments.parse(**arguments)
    return arguments


def checked_settings(pairs: list[str]) -> dict[str, str]:
    given = _as_dict(pairs, "-s")
    for name in given:
        if name in RESERVED:
            raise BadInput(f"a schedule cannot set {name}: {RESERVED[name]}")
        if name != name.upper():
            raise BadInput(f"{name} is not a setting; their names are in capitals")
    settings = project_settings()
    settings.setdict(given, priority="cmdline")
    prepare_settings(settings)
    paths = absolute_paths(Config.from_settings(settings))
    return {name: paths.get(name, value) for name, value in given.items()}


def absolute_paths(config: Config) -> dict[str, str]:
    """The settings that name files, for a job that runs in another folder."""
    paths = {
        "TOPK_ALIASES": config.aliases,
        "TOPK_BROWSER_PATH": config.browser_path,
        "TOPK_COOKIES": config.cookies,
        "TOPK_DATA_DIR": config.data_folder(),
        "TOPK_KNOWLEDGE": config.knowledge,
        "TOPK_MODELS": config.models,
        "TOPK_RULES": config.rules,
        "TOPK_SKIPPED": config.skipped,
    }
    return {name: str(local_path(str(path)).absolute()) for name, path in paths.items() if path}


def _as_dict(pairs: list[str], option: str) -> dict[str, str]:
    for pair in pairs:
        if not re.match(r"\w+=", pair):
            raise BadInput(f"{option} takes NAME=VALUE, not {masked(pair)!r}")
    return dict(pair.split("=", 1) for pair in pairs)
