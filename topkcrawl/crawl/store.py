"""A crawl's connection to the store."""

from weakref import WeakKeyDictionary

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from topkcrawl.config import Config
from topkcrawl.store.thread import StoreThread

_stores: WeakKeyDictionary[Crawler, StoreThread] = WeakKeyDictionary()


def store_of(crawler: Crawler) -> StoreThread:
    """The connection that all parts of a crawl share. Raises NotConfigured if it has no store."""
    if crawler not in _stores:
        config = Config.from_settings(crawler.settings)
        if not config.database_url:
            raise NotConfigured
        _stores[crawler] = StoreThread(config.database_url, config.data_folder())
    return _stores[crawler]
