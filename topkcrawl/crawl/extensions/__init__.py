"""The crawl's extensions: its report, its outputs, its memory and its stop."""
