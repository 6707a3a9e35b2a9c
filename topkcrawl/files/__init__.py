"""Writing files safely: whole or not at all, under a lock, and for their owner alone."""
