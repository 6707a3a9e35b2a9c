import logging
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Timer
from time import sleep

import psutil
import pytest

from tests.helpers.waiting import are_gone, wait_for
from topkcrawl.processes import CallServer, ChildEnded

# It has no `if __name__ == "__main__"`, so a child that ran it again would print twice.
BUSY_PARENT = """
import os, subprocess, time
from topkcrawl.processes import CallServer
server = CallServer()
child = server.call(os.getpid)
if not (fork := os.fork()):
    time.sleep(600)
print(child, fork, flush=True)
server.call(eval, "__import__('subprocess').run(['sleep', '600'], start_new_session=True)")
"""
FORKING_PARENT = """
import os
from topkcrawl.processes import CallServer
server = CallServer()
child = server.call(os.getpid)
if not (fork := os.fork()):
    raise SystemExit(server.call(os.getpid) == child)
print(os.waitpid(fork, 0)[1], server.call(os.getpid) == child)
"""


@pytest.fixture
def server():
    server = CallServer()
    yield server
    server.kill()


def test_a_busy_child_and_its_own_end_with_a_killed_parent_despite_a_fork(tmp_path):
    (script := tmp_path / "parent.py").write_text(BUSY_PARENT)
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as parent:
        child, fork = (psutil.Process(int(pid)) for pid in parent.stdout.readline().split())
        try:
            wait_for(child.children)
            started = [child, *child.children()]
            parent.kill()
            wait_for(lambda: are_gone(started))
        finally:
            parent.kill()
            fork.kill()


def test_a_fork_gets_a_child_of_its_own_and_leaves_the_other_alone():
    done = subprocess.run([sys.executable, "-c", FORKING_PARENT], capture_output=True, timeout=60)
    assert (done.stdout, done.stderr) == (b"0 True\n", b"")


def test_calls_from_threads_get_their_own_answers(server):
    with ThreadPoolExecutor(8) as threads:
        answers = threads.map(lambda n: server.call(bytes, n), range(0, 400_000, 10_000))
    assert list(map(len, answers)) == list(range(0, 400_000, 10_000))


def test_prints_warnings_and_errors_leave_the_answers_whole(server, caplog, capfd):
    assert server.call(print, "stray") is None
    server.call(logging.warning, "mind %s", "this")
    with pytest.raises(ValueError, match="invalid literal"):
        server.call(int, "x")
    with pytest.raises(TypeError, match="pickle"):
        server.call(__import__, "os")
    assert server.call(abs, -1) == 1
    assert caplog.messages == ["mind this"]
    assert capfd.readouterr().out == ""


def test_a_child_that_ended_is_replaced_until_the_server_is_killed(server):
    with pytest.raises(ChildEnded, match="status 3"):
        server.call(os._exit, 3)
    child = server.call(os.getpid)
    Timer(0.1, server.kill).start()
    with pytest.raises(ChildEnded):
        server.call(sleep, 600)
    with pytest.raises(ChildEnded):
        server.call(abs, 1)
    assert not psutil.pid_exists(child)
