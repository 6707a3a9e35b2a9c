"""Scrapy's settings for a scheduled job."""

from topkcrawl.settings import *  # noqa: F403

COMMANDS_MODULE = "topkcrawl.cli.scheduled"
