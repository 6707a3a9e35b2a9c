"""A Dask cluster, behind the same `submit` as a pool of local processes."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from distributed import Client
from distributed.comm.addressing import get_address_host_port

from topkcrawl.errors import BadInput


@contextmanager
def connected(address: str) -> Iterator[tuple[Executor, int]]:
    """The cluster, and the number of workers that it has now."""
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
            yield client.get_executor(pure=False), len(client.nthreads())  # type: ignore[no-untyped-call]
        except CancelledError:
            raise OSError(f"the Dask scheduler at {address} went away") from None
