"""What was fetched or saved, as pages of HTML and the addresses that they name."""
