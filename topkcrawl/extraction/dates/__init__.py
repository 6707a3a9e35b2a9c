"""Reads years, dates and ages in text. Nothing here knows of pages."""
