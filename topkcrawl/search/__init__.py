"""Search over the stored lists: matching.search() finds them, consensus.merge() merges them."""
