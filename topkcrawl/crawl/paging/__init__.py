"""Gathers a list's pages, and decides where the browser is needed, or more rows."""
