"""How a list goes on beyond its page, and gathering the rest of it."""
