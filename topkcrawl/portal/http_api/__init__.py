"""The HTTP API: its routes, its tokens and its limits."""
