"""Stands in for the worker processes, so that a test starts none and can patch what they run."""

from concurrent.futures import Future

from topkcrawl.crawl.workers.pool import Pool


class InlineWorker:
    def call(self, function, *arguments):
        return function(*arguments)


class InlinePool(Pool):
    def submit_job(self, job, worker=None):
        future = Future()
        try:
            future.set_result(job(InlineWorker()))
        except Exception as error:
            future.set_exception(error)
        return future
