"""Turns the shared crawl on."""


class SharedCrawl:
    pass
