"""The web portal: a Django application over the store. `topkcrawl serve` runs it."""
