"""Step 3: which candidate is the list, if any is."""
