"""Adding, running, pausing and removing scheduled crawls."""
