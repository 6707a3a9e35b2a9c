"""Stands in for the four pipelines where a test is about what the spider hands them."""

import json
import re
from dataclasses import asdict
from pathlib import Path

from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.statscollectors import MemoryStatsCollector


class SourceExporter:
    def process_item(self, item):
        return asdict(item.source)


class SavedStats(MemoryStatsCollector):
    def close_spider(self, reason=None):
        status = Path("/proc/self/status")
        if status.exists():
            self.set_value("peak_kb", int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]))
        Path("stats.json").write_text(json.dumps(self.get_stats(), default=str))


class SigningHandler(HTTP11DownloadHandler):
    async def download_request(self, request):
        request.headers["X-Signed"] = "yes"
        return await super().download_request(request)


class ViaProxy:
    @classmethod
    def from_crawler(cls, crawler):
        middleware = cls()
        middleware.proxy = crawler.settings["MOCK_PROXY"]
        return middleware

    def process_request(self, request):
        request.meta["proxy"] = self.proxy
