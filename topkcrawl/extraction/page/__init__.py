"""Parses HTML into lines of text with their styles, measured by the browser or estimated."""
