"""A Dask cluster, behind the same `submit` as a pool of local processes."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, get_client
from distributed.comm.addressing import get_address_host_port

from topkcrawl.crawl.archives.backoff import Backoff, HostState
from topkcrawl.crawl.archives.batch import BatchResult
from topkcrawl.crawl.archives.hosts import reported_backoff
from topkcrawl.crawl.archives.streams import shown
from topkcrawl.crawl.workers.worker import WorkerFailed
from topkcrawl.errors import BadInput


class ClusterStates:
    """The servers' states, in the scheduler's metadata."""

    def __init__(self, key: str, client: Any = None) -> None:
        self.key, self.client = key, client

    def __reduce__(self) -> tuple[object, ...]:
        return ClusterStates, (self.key,)  # a worker has a client of its own

    def read(self) -> dict[str, HostState]:
        if (states := self._client().get_metadata([self.key], None)) is None:
            raise OSError("the run has ended")  # Dask cannot stop a task that has begun
        return {host: HostState(*state) for host, state in states.items()}

    def write(self, host: str, state: HostState) -> None:
        self._client().set_metadata([self.key, host], list(state))

    def _client(self) -> Any:
        return self.client or get_client()


class Cluster:
    def __init__(self, client: Any) -> None:
        self.client, self.workers = client, len(client.nthreads())
        self.executor: Executor = client.get_executor(pure=False)

    def result(self, done: Future[BatchResult], address: str) -> BatchResult:
        """The result of an archive's task, with Dask's errors turned into ours."""
        try:
            return done.result()
        except KilledWorker:  # Dask has tried it on several
            raise WorkerFailed("worker_died") from None
        except CancelledError:
            raise
        except Exception as error:
            raise OSError(f"the cluster could not read {shown(address)}: {error!r}") from None

    @contextmanager
    def backoff(self) -> Iterator[Backoff]:
        key = f"topkcrawl-{uuid4().hex}"
        self.client.set_metadata([key], {})
        try:
            with reported_backoff(ClusterStates(key, self.client)) as backoff:
                yield backoff
        finally:
            if self.client.status == "running":
                with suppress(OSError):
                    self.client.set_metadata([key], None)


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    """Connects to the Dask scheduler at this address."""
    for name in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # their faults are raised as well
    try:
        get_address_host_port(address)  # a Client that refuses the address hangs as it is dropped
        client = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, RuntimeError) as error:
        raise BadInput(f"--scheduler takes tcp://HOST:PORT, not {address!r}: {error}") from None
    except OSError:
        raise OSError(f"no Dask scheduler answers at {address}") from None
    with client:
        try:
            yield Cluster(client)
        except CancelledError:
            raise OSError(f"the Dask scheduler at {address} went away") from None
