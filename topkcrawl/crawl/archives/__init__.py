"""Extraction in bulk: WARC files and saved pages, on every core or on a Dask cluster."""
