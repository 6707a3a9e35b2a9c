"""Replacements for commands of the `scrapy` program."""
