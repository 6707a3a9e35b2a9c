"""The interface of a node, which runs jobs, and its implementation for Scrapyd."""

import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import quote, unquote, urlsplit

import requests
from requests.auth import HTTPBasicAuth

from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.schedules.definition import absolute_paths
from topkcrawl.schedules.egg import Egg, version_of_job
from topkcrawl.schedules.password import saved_credentials
from topkcrawl.store.database import exclusively

PROJECT = "topkcrawl"
SPIDER = "topk"
ANSWER_SECONDS = 10
DEPLOY_SECONDS = 120
MAX_CAUSE_LENGTH = 300
EGGS_LOCK = "eggs"  # held to delete eggs, and to give a run the job that will need one


class NodeDown(Exception):
    """A node cannot be used. The message names it and the cause, and holds no credentials."""


class NodeRefuses(NodeDown):
    """A node, or a proxy before it, is up, and will refuse until someone changes a setting."""


class NoAnswer(NodeDown):
    pass


def joined(errors: Collection[NodeDown]) -> NodeDown:
    """One error for several nodes, which is a refusal if none of them is worth another try."""
    kind = NodeRefuses if all(isinstance(error, NodeRefuses) for error in errors) else NodeDown
    return kind("; ".join(map(str, errors)))


class Node(Protocol):
    name: str

    def load(self) -> int: ...
    def deploy(self) -> str: ...  # returns what a job's id must begin with
    def delete_old_eggs(self, unfinished_jobs: Callable[[], list[str]]) -> None: ...
    def start(self, job: str, output: Path) -> None: ...
    def state(self, job: str) -> str | None: ...
    def kill(self, job: str) -> None: ...
    def log(self, job: str) -> str: ...


class Scrapyd:
    def __init__(self, url: str, egg: Egg) -> None:
        scheme, _, rest = (url if "://" in url else f"http://{url}").strip().partition("://")
        credentials, _, address = rest.rpartition("@")
        user, _, password = (unquote(part).encode() for part in credentials.partition(":"))
        self.name = f"{scheme.lower()}://{address.rstrip('/')}/"
        self.auth = HTTPBasicAuth(user, password) if credentials else None
        self.egg = egg
        self.tidied_for = ""  # the version whose predecessors are gone
        try:
            parts = urlsplit(self.name)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError
        except ValueError:
            raise BadInput(
                "--scrapyd takes an address such as http://USER:PASS@HOST:6800"
            ) from None
        self.host, self.port = parts.hostname, parts.port

    @property
    def is_local(self) -> bool:
        try:
            return self.host == "localhost" or ip_address(self.host).is_loopback
        except ValueError:
            return False

    def load(self) -> int:
        status = self._call("GET", "daemonstatus.json")
        return int(status.get("pending", 0) + status.get("running", 0))

    def deploy(self) -> str:
        """Upload the egg unless the node has it, and return its tag."""
        self.egg = self.egg.with_current_rules()
        if self.egg.version not in self._versions():
            self._upload(closer := self.egg.folder_closer())
            self._upload(self.egg)
            with suppress(NodeDown):  # it then goes with the old eggs
                self._delete(closer.version)
        return self.egg.tag

    def delete_old_eggs(self, unfinished_jobs: Callable[[], list[str]]) -> None:
        """Deletes the eggs that ours replaces, unless the node's jobs or the store's need them.

        Once all are gone it does no more, so two daemons do not keep deleting each other's.
        """
        if self.tidied_for == self.egg.version:
            return
        if old := self.egg.old_versions(versions := self._versions()):
            with exclusively(EGGS_LOCK):
                needed = {version_of_job(job, versions) for job in self._jobs()}
                if None in needed:  # started by hand or by an earlier release, from any egg
                    return
                needed |= {version_of_job(job, versions) for job in unfinished_jobs()}
                for version in set(old) - needed:
                    self._delete(version)
            if needed.intersection(old):
                return
        self.tidied_for = self.egg.version

    def start(self, job: str, output: Path) -> None:
        form = {"project": PROJECT, "spider": SPIDER, "_version": self.egg.version}
        self._call("POST", "schedule.json", data=form | {"jobid": job, "_run": job})

    def state(self, job: str) -> str | None:
        """pending, running or finished; None for a job that the node does not know."""
        state: str | None = self._call("GET", "status.json", params={"job": job}).get("currstate")
        return state

    def kill(self, job: str) -> None:
        with suppress(NodeDown):
            self._call("POST", "cancel.json", data={"project": PROJECT, "job": job, "signal": 9})

    def log(self, job: str) -> str:
        with suppress(NodeDown):
            return self._request("GET", f"logs/{PROJECT}/{SPIDER}/{job}.log").text
        return ""

    def _versions(self) -> list[str]:
        answer = self._call("GET", "listversions.json", params={"project": PROJECT})
        return list(answer.get("versions", ()))

    def _jobs(self) -> list[str]:
        """The ids of the project's pending and running jobs."""
        answer = self._call("GET", "listjobs.json", params={"project": PROJECT})
        return [job["id"] for state in ("pending", "running") for job in answer.get(state, ())]

    def _upload(self, egg: Egg) -> None:
        form = {"project": PROJECT, "version": egg.version}
        files = {"egg": ("topkcrawl.egg", egg.content)}
        try:
            self._call("POST", "addversion.json", data=form, files=files)
        except NoAnswer:  # some proxies hang up on a large upload before their 413 is read
            raise NodeDown(f"{self.name} broke off the upload; {self._size_advice()}") from None

    def _delete(self, version: str) -> None:
        form = {"project": PROJECT, "version": version}
        self._call("POST", "delversion.json", data=form, seconds=ANSWER_SECONDS)

    def _call(self, method: str, path: str, **options: Any) -> dict[str, Any]:
        try:
            answer: dict[str, Any] = self._request(method, path, **options).json()
            if answer["status"] == "ok":
                return answer
            cause = str(answer["message"]).strip().rpartition("\n")[2]  # of a traceback
        except (KeyError, TypeError, ValueError):
            raise NodeDown(f"{self.name} does not answer as Scrapyd does") from None
        raise NodeDown(f"{self.name} refused: {cause[:MAX_CAUSE_LENGTH]}")

    def _request(
        self, method: str, path: str, seconds: float = 0, **options: Any
    ) -> requests.Response:
        seconds = seconds or (DEPLOY_SECONDS if method == "POST" else ANSWER_SECONDS)
        try:
            response = requests.request(
                method,
                self.name + path,
                auth=self.auth,
                timeout=(ANSWER_SECONDS, seconds),
                proxies={"no_proxy": self.host} if self.is_local else None,
                allow_redirects=False,
                **options,
            )
        except requests.exceptions.SSLError:
            raise NodeDown(f"{self.name} has no TLS certificate that is trusted") from None
        except requests.RequestException:
            raise NoAnswer(f"{self.name} does not answer") from None
        if response.status_code != 200:
            raise self._error(response.status_code)
        return response

    def _error(self, status: int) -> NodeDown:
        """The error for an HTTP status. Scrapyd itself answers 200, so most are a proxy's."""
        kind: type[NodeDown] = NodeRefuses
        if status in (401, 403):
            what = "wants other credentials"
        elif status == 407:
            what = "is behind a proxy that wants credentials"
        elif status == 413:
            what = f"refuses the upload as too large; {self._size_advice()}"
        elif status in (301, 308):
            what = "has moved; give --scrapyd its new address, which may be https"
        elif status in (302, 303, 307):
            kind, what = NodeDown, "redirects elsewhere, as to https or a login page"
        elif status == 404:
            kind, what = NodeDown, "has no Scrapyd 1.6 or later at that path"
        elif status in (502, 503, 504):
            kind, what = NodeDown, "has a proxy that gets no answer from Scrapyd"
        else:
            return NodeDown(f"{self.name} answers HTTP {status}")
        return kind(f"{self.name} {what} (HTTP {status})")

    def _size_advice(self) -> str:
        megabytes = len(self.egg.content) // 2**20 + 2  # with room for the form around it
        return (
            f"any proxy before Scrapyd must let {megabytes} MB through, "
            f"as with client_max_body_size {megabytes}m in nginx"
        )


def given_nodes(urls: list[str], config: Config, redis_url: str = "") -> list[Node]:
    store_url = absolute_store_url(config)
    egg = Egg.build(store_url, redis_url, config.rules_file().absolute())
    nodes = [Scrapyd(url, egg) for url in urls]
    for node in nodes:
        if not node.auth and (saved := saved_credentials(config, node.host, node.port)):
            node.auth = HTTPBasicAuth(*saved)
        if store_url.startswith("sqlite:") and not node.is_local:
            raise BadInput(
                f"a remote node needs PostgreSQL: {node.name} cannot reach a SQLite store on this "
                "machine; set TOPK_DATABASE_URL=postgresql://..."
            )
    return list({node.name: node for node in nodes}.values())


def absolute_store_url(config: Config) -> str:
    if match := re.match("sqlite:///(.*)", config.store_url(), re.IGNORECASE):
        return f"sqlite:///{quote(str(Path(unquote(match[1])).expanduser().absolute()))}"
    return config.store_url()


def job_environment(config: Config) -> dict[str, str]:
    """This process's environment, without what would point a job at another project."""
    foreign = ("SCRAPY_", "SCRAPYD_", "TOPK_DATABASE_URL")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    return inherited | absolute_paths(config)
