"""Makes all the workers of a run wait together for a server that refuses them.

During a pause nobody asks the server. After it one worker does, and the next pause is twice as
long. There is no lock, which a killed worker could keep: the last to claim a turn has it.
"""

import random
from dataclasses import dataclass
from time import sleep, time
from typing import NamedTuple, Protocol

LONGEST_PAUSE = 60.0
# More than one, since a server may have only some files that it never gives.
MAX_GIVEN_UP = 10
NOT_ASKED_FOR = "not asked for"


class HostState(NamedTuple):
    has_answered: bool = False
    pauses: int = 0  # since the last good answer, as is all below
    first_refusal: float = 0
    last_refusal: float = 0
    until: float = 0
    cause: str = ""
    given_up: int = 0  # downloads

    @property
    def is_closed(self) -> bool:
        return self.given_up >= MAX_GIVEN_UP


class HostStates(Protocol):
    """The state of each server, kept where every worker can reach it."""

    def read(self) -> dict[str, HostState]: ...
    def write(self, host: str, state: HostState) -> None: ...


class HostClosed(Exception):
    """The run has given up on the server, which is asked no more."""


@dataclass(frozen=True)
class Backoff:
    """The pauses of one run. It is sent to other processes and machines."""

    states: HostStates
    first_pause: float
    patience: float  # for how long a download is tried again

    def state(self, host: str) -> HostState:
        return self.states.read().get(host, HostState())

    def pause(self, number: int) -> float:
        return min(self.first_pause * 2.0 ** min(number - 1, 30), LONGEST_PAUSE)

    def await_turn(self, host: str) -> None:
        """Sleeps until this worker may ask the server. Raises HostClosed."""
        while (state := self.state(host)).pauses:
            if state.is_closed:
                raise HostClosed(f"{host} keeps refusing ({state.cause})")
            if time() >= state.until:
                until = time() + self.pause(state.pauses + 1)
                self.states.write(host, state._replace(pauses=state.pauses + 1, until=until))
                sleep(self.first_pause / 4)
                if self.state(host).until == until:
                    return
            sleep(self.first_pause * random.uniform(0.1, 1))  # so that workers wake one by one

    def answered(self, host: str, asked_at: float) -> None:
        """Notes a good answer, which ends the pause if it was asked for after the last refusal."""
        state, fine = self.state(host), HostState(has_answered=True)
        if state != fine:
            is_news = asked_at > state.last_refusal
            self.states.write(host, fine if is_news else state._replace(has_answered=True))

    def refused(self, host: str, cause: str, retry_after: float, stuck_since: float) -> bool:
        """Begins a pause, and returns whether the download should be tried again after it."""
        state, now = self.state(host), time()
        pauses, first_refusal = state.pauses or 1, state.first_refusal or now
        given_up = state.given_up
        if retry_after > self.patience:
            given_up, cause = MAX_GIVEN_UP, f"{cause}, Retry-After: {retry_after:.0f}"
        elif now - min(first_refusal, stuck_since) >= self.patience:
            given_up += 1
        until = max(state.until, now + max(self.pause(pauses), retry_after))
        refusing = HostState(state.has_answered, pauses, first_refusal, now, until, cause, given_up)
        self.states.write(host, refusing)
        return given_up == state.given_up
