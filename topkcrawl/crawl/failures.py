"""Says why a page could not be fetched: a reason to count it under, and words for a person."""

import gzip
import logging
import zlib

from scrapy import exceptions
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.logger import globalLogBeginner

from topkcrawl.crawl import compat
from topkcrawl.network.addresses import Refused

BAD_CERTIFICATE = ("bad_certificate", "its TLS certificate could not be verified")
KNOWN: dict[type[BaseException], tuple[str, str]] = {
    exceptions.CannotResolveHostError: ("unknown_host", "the host name is not known"),
    exceptions.DownloadConnectionRefusedError: ("connection_refused", "connection refused"),
    exceptions.DownloadTimeoutError: ("timeout", "no whole answer within DOWNLOAD_TIMEOUT"),
    exceptions.DownloadCancelledError: ("too_large", "larger than DOWNLOAD_MAXSIZE"),
    exceptions.ResponseDataLossError: ("broken_off", "the answer broke off"),
    **dict.fromkeys((gzip.BadGzipFile, zlib.error), ("broken_gzip", "its compression is broken")),
}
# Scrapy tells these apart by their message alone.
KNOWN_MESSAGES = {
    "max redirections": ("redirect_loop", "too many redirects"),
    "DOWNLOAD_MAXSIZE": ("too_large", "larger than DOWNLOAD_MAXSIZE"),
    "VerificationError": BAD_CERTIFICATE,  # it is for another name
    "certificate": BAD_CERTIFICATE,
}


def describe(error: BaseException) -> tuple[str, str]:
    """The reason under which a failed fetch is counted, and a description for a person."""
    if isinstance(error, Refused):
        return error.reason, str(error)
    if isinstance(error, HttpError):
        return f"http_{error.response.status}", f"HTTP {error.response.status}"
    if type(error) in KNOWN:
        return KNOWN[type(error)]
    for words, description in KNOWN_MESSAGES.items():
        if words in str(error):
            return description
    return "fetch_failed", f"{type(error).__name__}: {error}"


def hide_fetch_tracebacks() -> None:
    """Silence Scrapy's and Twisted's own logs of failed fetches, which we report in one line."""
    # Scrapy advises reading pages that broke off, which would pass half a list for a whole one.
    downloads = logging.getLogger(compat.DOWNLOAD_LOGGER)
    downloads.addFilter(lambda record: "DOWNLOAD_FAIL_ON_DATALOSS" not in record.getMessage())
    twisted = logging.getLogger("twisted")
    twisted.addFilter(lambda record: "while verifying certificate" not in record.getMessage())
    # Until this is called, Twisted also prints what it logs as critical.
    globalLogBeginner.beginLoggingTo([], redirectStandardIO=False)
