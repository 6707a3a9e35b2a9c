"""Turns responses and saved files into HTML pages, and reads the addresses that they name."""
