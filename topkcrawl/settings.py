"""Scrapy's settings for this project. The TOPK_ ones are in topkcrawl.config."""

import typing

if typing.TYPE_CHECKING:  # saved pages are read with these limits, and without Scrapy
    from scrapy.settings import Settings

BOT_NAME = "topkcrawl"
SPIDER_MODULES = ["topkcrawl.spiders"]
COMMANDS_MODULE = "topkcrawl.crawl.commands"

ITEM_PIPELINES = {
    "topkcrawl.pipelines.title.TitleClassifier": 100,
    "topkcrawl.pipelines.candidates.CandidatePicker": 200,
    "topkcrawl.pipelines.ranking.Ranker": 300,
    "topkcrawl.pipelines.content.ContentProcessor": 400,
}
DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": None,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "topkcrawl.crawl.middlewares.recorder.Recorder": 50,
    "topkcrawl.crawl.middlewares.logins.LoginRedirects": 60,
    "topkcrawl.crawl.middlewares.robots.Robots": 100,
    "topkcrawl.crawl.middlewares.revalidation.Revalidation": 150,
    "topkcrawl.crawl.middlewares.pacing.Pacing": 560,
    "topkcrawl.crawl.middlewares.redirects.MetaRefreshWithinSites": 580,
    "topkcrawl.crawl.middlewares.redirects.RedirectWithinSites": 600,
    "topkcrawl.crawl.middlewares.cookies.Cookies": 700,
}
SPIDER_MIDDLEWARES = {"topkcrawl.crawl.middlewares.dead_ends.DeadEnds": 950}
EXTENSIONS = {
    "scrapy.extensions.feedexport.FeedExporter": None,
    "scrapy.extensions.spiderstate.SpiderState": None,
    "scrapy.extensions.memusage.MemoryUsage": None,
    "topkcrawl.crawl.guard.addon.GuardCheck": 0,
    "topkcrawl.crawl.extensions.memory.MemoryUsageWithBrowser": 0,
    "topkcrawl.crawl.extensions.stopping.Stopping": 0,
    "topkcrawl.crawl.resume.jobdir.Job": 10,  # it must see each list before any output does
    "topkcrawl.crawl.extensions.feed_export.FeedExport": 20,
    "topkcrawl.crawl.extensions.skip_log.SkipLogger": 90,
    "topkcrawl.crawl.extensions.report.Report": 100,
    "topkcrawl.crawl.extensions.printing.Printer": 110,  # once the progress line is erased
}

# Polite
USER_AGENT = "topkcrawl/0.1 (crawler for ranked lists; obeys robots.txt)"
ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = "topkcrawl"
ROBOTSTXT_PARSER = "topkcrawl.crawl.middlewares.robots.WholeNameParser"
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 0.5
AUTOTHROTTLE_TARGET_CONCURRENCY = 2.0
CONCURRENT_REQUESTS_PER_DOMAIN = 4
DOWNLOAD_DELAY = 0.25

# Closed
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_HANDLERS = {"data": None, "ftp": None, "s3": None}
PUBLIC_ADDRESSES_ONLY = None  # so that the environment is read: see config.guard_mode

# Bounded
DOWNLOAD_MAXSIZE = 50 * 1024 * 1024  # the largest sitemap that the protocol allows
DOWNLOAD_TIMEOUT = 60
REDIRECT_MAX_TIMES = 10
METAREFRESH_MAXDELAY = 10  # a slower refresh is on a page that is meant to be read

# Scrapy starts this many tasks for every response, and a page gives one item at most.
CONCURRENT_ITEMS = 1

# Links of one priority are fetched in the order found.
SCHEDULER_DISK_QUEUE = "scrapy.squeues.PickleFifoDiskQueue"
SCHEDULER_MEMORY_QUEUE = "scrapy.squeues.FifoMemoryQueue"

PLAYWRIGHT_BROWSER_PROVIDER = "topkcrawl.rendering.browser.BrowserProvider"

ADDONS = {
    "topkcrawl.exporters.feeds.Feeds": 0,
    "topkcrawl.crawl.redis.addon.SharedCrawl": 500,
    "topkcrawl.crawl.guard.addon.Guard": 1000,
}
FEED_STORAGES = dict.fromkeys(("", "file"), "topkcrawl.exporters.feed_files.FeedFile")
FEED_EXPORTERS = {
    "csv": "topkcrawl.exporters.csv.CsvExporter",
    "htm": "topkcrawl.exporters.html.HtmlExporter",
    "html": "topkcrawl.exporters.html.HtmlExporter",
    "jsonl": "scrapy.exporters.JsonLinesItemExporter",
    "md": "topkcrawl.exporters.markdown.MarkdownExporter",
    "parquet": "topkcrawl.exporters.parquet.ParquetExporter",
    "xlsx": "topkcrawl.exporters.xlsx.XlsxExporter",
}
# Scrapy takes a format as typed, as in `-O lists:CSV` or FEEDS.
FEED_EXPORTERS |= {format.upper(): exporter for format, exporter in FEED_EXPORTERS.items()}
FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "INFO"
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"  # the spider reports each page that it loses


def project_settings() -> "Settings":
    """These settings, even inside the folder of another Scrapy project."""
    from scrapy.settings import Settings

    settings = Settings()
    settings.setmodule(__name__, priority="project")
    return settings
