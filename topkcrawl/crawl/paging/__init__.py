"""Gathers a list's pages, and asks for the browser or more rows where a page needs them."""
