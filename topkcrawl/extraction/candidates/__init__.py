"""Step 2: every run of lines that could be the list."""
