"""Runs the `topkcrawl` program in a process that is forked from a server, and so starts at once.

Importing the libraries takes longer than most commands do. The server has imported them, and has
run nothing, so each command still has a process, an environment and three pipes of its own.
"""

import atexit
import gc
import multiprocessing
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from topkcrawl.cli import main

# None of these may read the environment or start a thread as it is imported.
PRELOADED = """
    django.core.management.commands.migrate django.db.backends.sqlite3.base playwright.async_api
    pytest scrapy.cmdline topkcrawl.cli topkcrawl.crawl.checks topkcrawl.crawl.extensions.report
    topkcrawl.crawl.guard.handler topkcrawl.crawl.process topkcrawl.spiders.topk
"""

context = multiprocessing.get_context("forkserver")
context.set_forkserver_preload(PRELOADED.split())


def run_forked(arguments, stdin, cwd, env, timeout):
    """Returns the exit status, the standard output and the standard error."""
    (their_in, our_in), (our_out, their_out), (our_err, their_err) = (
        context.Pipe(duplex=False) for _ in range(3)
    )
    os.umask(umask := os.umask(0o022))  # it cannot be read without being set
    with their_in, their_out, their_err:
        pipes = (their_in, their_out, their_err)
        process = context.Process(target=_run, args=(arguments, cwd, env, umask, pipes))
        process.start()
    with ThreadPoolExecutor() as threads:
        threads.submit(_write, our_in, stdin)
        outputs = [threads.submit(_read, pipe) for pipe in (our_out, our_err)]
        try:
            process.join(timeout)
            assert process.exitcode is not None, f"it did not end in {timeout} seconds"
        finally:
            process.kill()
    return process.exitcode, *(output.result() for output in outputs)


def _run(arguments, cwd, env, umask, pipes):
    gc.freeze()  # or the first collection would copy all the server's memory
    for number, pipe in enumerate(pipes):
        with pipe:
            os.dup2(pipe.fileno(), number)
    sys.stdin, sys.stdout = os.fdopen(0, closefd=False), os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False)
    os.chdir(cwd)
    os.umask(umask)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["topkcrawl", *arguments]
    try:
        sys.exit(main())
    finally:  # as the interpreter does when it ends, and multiprocessing does not
        threading._shutdown()
        atexit._run_exitfuncs()


def _write(pipe, data):
    with pipe, suppress(BrokenPipeError), open(pipe.fileno(), "wb", closefd=False) as file:
        file.write(data)


def _read(pipe):
    with pipe, open(pipe.fileno(), "rb", closefd=False) as file:
        return file.read()
