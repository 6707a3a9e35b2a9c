"""What the spider is built from: its arguments, middlewares, extensions and browser."""
