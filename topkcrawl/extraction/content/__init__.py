"""Step 4: names, links, pictures and a table of attributes."""
