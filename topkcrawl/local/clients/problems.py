"""Rewords technical errors for the owner of the site that could not be read."""

import re
from http import HTTPStatus

from topkcrawl.network.policy import REMEDY

NOTHING_READ = "nothing was read from its pages"
GONE = ("HTTP 404", "HTTP 410")
CLASS_NAME = r"(?:[A-Z]\w*[A-Z][a-z]+|Error|Exception)"
# What a library said: the name of its exception, and all that follows.
EXCEPTION = re.compile(rf"(?:^|(?<=\()|(?<=: )){CLASS_NAME}: .*", re.DOTALL)
BARE_EXCEPTION = re.compile(rf" \({CLASS_NAME}\)$")
CAUSES = {
    r"ssl|tls|certificate": "no secure connection could be made",
    r"ParseError|BadResponse|BadHeaders": "the site's answer is not valid HTTP",
    r"ConnectionLost|ConnectionDone|reset": "the site closed the connection without an answer",
    r"timeout|timed out": "the site took too long to answer",
    r"tunnel|proxy": "the proxy could not reach the site",
    r"": "the site could not be reached",
}
PLAINER = {
    "no whole answer within DOWNLOAD_TIMEOUT": "the site took too long to answer",
    "larger than DOWNLOAD_MAXSIZE": "the page is too large",
    "the site asks for a wait past TOPK_MAX_RETRY_AFTER": "the site is busy",
}
FOR_OWNERS = {
    "within TOPK_POLL_TIME_CAP": "in time",
    ", nor in TOPK_ALLOWED_NETWORKS": "",
    REMEDY: "",
    "connection refused": "the site's server refuses connections",
    "the host name is not known": "no site of that name was found",
    "its TLS certificate could not be verified": "its security certificate is not valid",
    "forbidden by robots.txt": "the site's robots.txt forbids our bot to read it",
}
STATUSES = {
    401: "the page needs a login",
    403: "the site refuses our bot",
    404: "there is no such page",
    410: "the page was removed",
    429: "the site is busy",
}


def plain(problem: str) -> str:
    """Reword a problem without the names of exceptions and of Scrapy's settings, for storing."""
    if found := EXCEPTION.search(problem):
        words = next(w for sign, w in CAUSES.items() if re.search(sign, found[0], re.IGNORECASE))
        before = problem[: found.start()]
        problem = before + words + ")" * before.endswith("(")
    for technical, words in PLAINER.items():
        problem = problem.replace(technical, words)
    return BARE_EXCEPTION.sub("", problem)


def explained(problem: str) -> str:
    """Reword a problem for someone who knows neither HTTP's statuses nor our settings."""

    def meaning(found: re.Match[str]) -> str:
        is_fault = int(found[1]) >= HTTPStatus.INTERNAL_SERVER_ERROR
        usual = "the site has a fault" if is_fault else "the site did not give the page"
        return f"{STATUSES.get(int(found[1]), usual)}, {found[0]}"

    problem = plain(problem)
    for technical, words in FOR_OWNERS.items():
        problem = problem.replace(technical, words)
    return re.sub(r"\bHTTP (\d{3})\b", meaning, problem)
