"""Stands in for DNS in a crawl's process, so that no name is really looked up."""

import json
import socket

from scrapy.exceptions import NotConfigured


def settings_for(names):
    """`names` gives each name's answers in turn. The last repeats; one may hold several."""
    return {
        "SPIDER_MIDDLEWARES": json.dumps({f"{__name__}.MockResolver": 0}),
        "MOCK_NAMES": json.dumps(names),
    }


def lookup_in(names):
    real = socket.getaddrinfo

    def getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
        answers = names.get(host, [host])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        return [
            found
            for address in answer.split()
            for found in real(address, port, family, type, proto, socket.AI_NUMERICHOST)
        ]

    return getaddrinfo


class MockResolver:
    @classmethod
    def from_crawler(cls, crawler):
        socket.getaddrinfo = lookup_in(crawler.settings.getdict("MOCK_NAMES"))
        socket.gethostbyname = lambda host: socket.getaddrinfo(host, 0, socket.AF_INET)[0][4][0]
        raise NotConfigured
