"""Answers requests on a few threads, each of which keeps one connection to the store.

Django alone gives each request a thread and a connection, until the database has none left. Here
requests wait their turn, and hold neither while they wait or while their answer is being sent.
Static files and pictures need no store, and are answered without a thread.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from typing import Any

from django.core.handlers.asgi import ASGIHandler
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from topkcrawl.portal import pictures
from topkcrawl.portal.errors import unavailable
from topkcrawl.portal.http_api import limits
from topkcrawl.store.database import connection_limit
from topkcrawl.store.watchdog import watch

MAX_THREADS = 8
SHARE_OF_CONNECTIONS = 0.25  # the rest are for bots, crawls and other portals
TIMEOUT_SECONDS = 5
STATIC = {f"/static/{file.name}": file for file in (files("topkcrawl.portal") / "static").iterdir()}
STATIC_HEADERS = {"Cache-Control": "max-age=600", "X-Content-Type-Options": "nosniff"}


class PooledHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        limit = connection_limit()
        connection.close()
        threads = min(MAX_THREADS, int(limit * SHARE_OF_CONNECTIONS)) if limit else MAX_THREADS
        self.threads = ThreadPoolExecutor(max(threads, 1), thread_name_prefix="request")

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["path"].startswith(limits.PREFIX):
            receive = limits.size_limited(receive, dict(scope["headers"]))
        try:
            await super().handle(scope, receive, send)
        except limits.Refusal as refusal:
            await self.send_response(refusal.response, send)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        if file := STATIC.get(request.path):  # the page about a silent store needs its stylesheet
            kind = "text/css" if file.name.endswith(".css") else "text/javascript"
            return HttpResponse(file.read_bytes(), f"{kind}; charset=utf-8", headers=STATIC_HEADERS)
        if request.path.startswith(pictures.PREFIX):
            return await pictures.serve(request.path)
        answer = asyncio.wrap_future(self.threads.submit(self._respond, request))
        try:
            while not (await asyncio.wait([answer], timeout=TIMEOUT_SECONDS))[0]:
                if watch.silence() > TIMEOUT_SECONDS:
                    return unavailable(request)
        finally:
            answer.cancel()  # a visitor who has left gives up their place
        response = answer.result()
        return await response.finished() if isinstance(response, limits.Queued) else response

    def _respond(self, request: HttpRequest) -> HttpResponseBase:
        with watch.waiting():  # the server may have dropped the connection since its last use
            connection.close_if_unusable_or_obsolete()
            connection.close_if_health_check_failed()
        if request.path.startswith(limits.PREFIX):
            # It is JSON whatever curl calls it, and may be larger than Django lets a form be.
            request.content_type, request._body = "application/json", request.read()
        return self.get_response(request)
