"""Pages of the visitor's area: its front page, entries, clients, town picker and forum feeds."""
