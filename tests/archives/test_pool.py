import os
import signal
import time

import psutil
import pytest

from topkcrawl.archives.pool import Pool, WorkerDied


def test_a_death_or_an_error_fails_only_its_own_task():
    with Pool(2) as pool:
        deadly, raising = pool.submit(signal.raise_signal, signal.SIGKILL), pool.submit(int, "x")
        assert [pool.submit(abs, -n).result() for n in range(4)] == [0, 1, 2, 3]
        assert isinstance(deadly.exception(), WorkerDied)
        assert isinstance(raising.exception(), ValueError)


def test_a_worker_that_died_idle_is_replaced_and_leaving_ends_a_busy_one():
    with Pool(1) as pool:
        first = int(pool.submit(eval, "__import__('os').getpid()").result())
        os.kill(first, signal.SIGKILL)
        second = int(pool.submit(eval, "__import__('os').getpid()").result())
        pool.submit(time.sleep, 600)
    assert first != second
    assert not psutil.pid_exists(second)


def test_a_worker_is_held_to_its_memory_and_time():
    limit = "from topkcrawl.archives.pool import limit_worker; limit_worker(2**28, 0.1)\n"
    with Pool(1) as pool:
        assert isinstance(pool.submit(exec, limit + "bytearray(2**29)").exception(), MemoryError)
        assert isinstance(pool.submit(exec, limit + "while True: pass").exception(), WorkerDied)


def test_workers_that_cannot_start_end_the_run(monkeypatch):
    monkeypatch.setattr("sys.executable", "false")
    with Pool(1) as pool, pytest.raises(OSError, match="end as they start"):
        pool.submit(abs, 1).result()
