"""The portal's pages, by who uses them."""
