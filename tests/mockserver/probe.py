"""Stands in for the four pipelines where a test is about what the spider hands them."""

import json
import re
from dataclasses import asdict
from pathlib import Path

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
