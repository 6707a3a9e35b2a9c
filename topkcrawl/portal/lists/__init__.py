"""Pages of the stored lists and their items, and the search that finds them."""
