"""Which pages to fetch and render."""
