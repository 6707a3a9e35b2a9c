"""Several nodes that act as one: each gets every job, and the jobs share a crawl through Redis."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from topkcrawl.config import Config
from topkcrawl.messages import printable
from topkcrawl.schedules.nodes import Node, NodeDown, given_nodes, joined

logger = logging.getLogger(__name__)

T = TypeVar("T")


def nodes_or_group(urls: list[str], config: Config) -> list[Node]:
    if not config.redis_url or len(urls) == 1:
        return given_nodes(urls, config)
    return [NodeGroup(given_nodes(urls, config, config.redis_url))]


class NodeGroup:
    """A node made of several. It is down only when all its members are."""

    def __init__(self, members: list[Node]) -> None:
        self.members = members
        self.name = " and ".join(member.name for member in members)
        self.undeployed: dict[Node, NodeDown] = {}

    def load(self) -> int:
        return sum(self._each(lambda member: member.load())[0])

    def deploy(self) -> str:
        tags, self.undeployed = self._each(lambda member: member.deploy())
        return tags[0]

    def delete_old_eggs(self, unfinished_jobs: Callable[[], list[str]]) -> None:
        deployed = NodeGroup([member for member in self.members if member not in self.undeployed])
        deployed._each(lambda member: member.delete_old_eggs(unfinished_jobs))

    def start(self, job: str, output: Path) -> None:
        def start(member: Node) -> None:
            if member in self.undeployed:  # asked, it would only say that it lacks the project
                raise self.undeployed[member]
            member.start(job, output)

        for error in self._each(start)[1].values():
            logger.warning("Going on without a node: %s", printable(str(error)))

    def state(self, job: str) -> str | None:
        states, errors = self._each(lambda member: member.state(job))
        if "running" in states or "pending" in states:
            return "running"
        if errors:  # the job may be running there
            raise joined(errors.values())
        return "finished" if "finished" in states else None

    def kill(self, job: str) -> None:
        self._each(lambda member: member.kill(job))

    def log(self, job: str) -> str:
        return "\n".join(member.log(job) for member in self.members)

    def _each(self, call: Callable[[Node], T]) -> tuple[list[T], dict[Node, NodeDown]]:
        """The answers of the members that gave one, and why the others did not."""
        answers, errors = [], {}
        for member in self.members:
            try:
                answers.append(call(member))
            except NodeDown as error:
                errors[member] = error
        if not answers:
            raise joined(errors.values())
        return answers, errors
